#pragma once

#include <array>
#include <map>
#include <vector>

#include "ipc/rpc/custom_changes.h"
#include "shared/protocol/entity_set.h"

namespace bulkhead {

// Brings one client's module the newest version of each custom entity and value, whatever is lost. Each goes
// with every frame that has room, until the client acknowledges a frame that had that very version.
class CustomFeed {
 public:
  // Of a frame that may be that large. It is always enough for the largest entity.
  static std::size_t room_in(std::size_t frame_room);

  void take(const CustomChanges& changes);
  // For a module that has stopped, so that the next does not start with what is stale by then.
  void withdraw_entities();
  // Those that the mod keeps from this client.
  const EntitySet& hidden() const { return hidden_; }

  // What has waited longest goes first.
  void write(Writer& out, std::size_t room, std::int32_t frame);
  // Any number is safe.
  void acknowledge(std::int32_t frame);

 private:
  using Key = int;  // An entity's number, or kMaxEdicts more than a value's index.

  struct Owed {
    Bytes message;
    std::uint64_t serial = 0;
    std::int32_t sent_in = -1;  // Any version of it.
  };

  struct Sent {
    std::int32_t frame = -1;
    std::vector<std::pair<Key, std::uint64_t>> versions;
  };

  struct Entity {
    bool is_shown = false;
    std::uint8_t life = 0, revision = 0;
  };

  void owe(Key key, const svc::Extension& content);

  std::array<Entity, kMaxEdicts> entities_{};
  std::array<std::uint32_t, kCustomValues> values_{};
  EntitySet hidden_;
  std::map<Key, Owed> owed_;
  std::array<Sent, 128> sent_;  // By frame, round and round: two seconds at the highest rate.
  std::uint64_t serials_ = 0;
};

}  // namespace bulkhead
