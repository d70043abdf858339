#pragma once

#include <array>
#include <map>
#include <optional>

#include "ipc/rpc/custom_changes.h"
#include "ipc/rpc/game.capnp.h"
#include "shared/abi/edict.h"
#include "shared/base/result.h"

namespace bulkhead {

class Runtime;

// The server's half of EXT_CSQC: after each frame, it finds what has changed for each client's module, and
// has the mod write those entities. The host sees to it that they arrive.
//
// It knows the mod's fields only by their offsets, so a reload moves the pointers in them like any other.
class CustomSender {
 public:
  enum class StatType { kString = 1, kWhole = 2, kBits = 8 };
  enum class Holder { kEdict, kClient };

  explicit CustomSender(Runtime& runtime) : runtime_(runtime) {}

  Status set_entity_fields(int send_entity, int version);
  Status add_stat(int index, StatType type, Holder holder, int offset);
  // For a new build, which names them again.
  void forget_fields();

  // Before each frame, and after it.
  void take_viewers(capnp::List<rpc::Input::Ping>::Reader pings);
  void publish();

  bool is_viewer(ClientSlot slot) const { return viewers_.contains(slot); }

 private:
  using State = CustomChanges::State;
  using Values = std::array<std::uint32_t, kCustomValues>;

  struct EntityFields {
    std::size_t send_entity, version;
  };

  struct Stat {
    StatType type;
    Holder holder;
    std::size_t offset;
  };

  // What the host has been told.
  struct Viewer {
    struct Entity {
      std::optional<State> state;
      std::int32_t version = 0;
      std::uintptr_t writer = 0;  // Its SendEntity.
      std::int32_t links = 0;
    };

    std::uint32_t viewing = 0;
    std::array<Entity, kMaxEdicts> entities{};
    std::optional<Values> values{};
  };

  void check_fields();
  void note_scores();
  void read_stats(const Edict& player);
  void compare_entities(Viewer& viewer, CustomChanges& changes);
  void compare_values(Viewer& viewer, CustomChanges& changes) const;
  CustomChanges::Entity write_entity(int number, Edict& viewer);

  Runtime& runtime_;
  std::optional<EntityFields> fields_;
  std::map<int, Stat> stats_;  // By index.
  std::map<ClientSlot, Viewer> viewers_;
  Values values_{};
  Bytes visible_;
  std::uint64_t frames_ = 0;
};

}  // namespace bulkhead
