#pragma once

#include <vector>

#include "shared/protocol/extension_messages.h"

namespace bulkhead {

// As Effect.Custom in game.capnp.
struct CustomChanges {
  enum class State : std::uint8_t { kGone, kHidden, kShown };

  struct Entity {
    EntityId id;
    State state;
    Bytes data{};
  };

  ClientSlot client;
  std::uint32_t viewing;
  std::vector<Entity> entities{};
  std::vector<svc::CustomValue> values{};
};

}  // namespace bulkhead
