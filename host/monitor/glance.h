#pragma once

#include <array>
#include <string_view>

#include "host/server/server.h"

namespace bulkhead {

// What a server is doing, in one word. Every watcher goes by this, so that they all agree.
enum class Condition {
  kIdle,  // It has no game.
  kLoading,
  kPlaying,
  kPaused,
  kSleeping,  // Until somebody comes.
  kRecovering,
  kHolding,  // Rung 6: nothing works.
  kStopping,
};

struct ConditionFacts {
  Condition condition;
  std::string_view name;
  bool is_healthy;  // It has a game, or will have one without help.
  bool has_level;   // That a player could enter now.
};

inline constexpr std::array kConditions{
    ConditionFacts{Condition::kIdle, "idle", false, false},
    ConditionFacts{Condition::kLoading, "loading", true, false},
    ConditionFacts{Condition::kPlaying, "playing", true, true},
    ConditionFacts{Condition::kPaused, "paused", true, true},
    ConditionFacts{Condition::kSleeping, "sleeping", true, true},
    ConditionFacts{Condition::kRecovering, "recovering", true, false},
    ConditionFacts{Condition::kHolding, "holding", false, false},
    ConditionFacts{Condition::kStopping, "stopping", false, false},
};

constexpr const ConditionFacts& facts_of(Condition condition) {
  return kConditions.at(static_cast<std::size_t>(condition));
}

// A server at one moment.
struct Glance {
  explicit Glance(const Server& server);

  Condition condition;
  bool has_started, has_finished;
  std::string game, map;  // Empty while there is none. They may hold any byte.
  int players;            // Those that are connected, which leaves out a mod's bots.
  int slots;
};

}  // namespace bulkhead
