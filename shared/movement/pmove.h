// How a player moves in answer to one command. Clients run the same steps to predict their own moves, so the
// results are the real engines' to the last bit, oddities included.
#pragma once

#include <cstdint>

#include "shared/abi/move_style.h"
#include "shared/abi/physics.h"

namespace bulkhead {

// PmoveState::flags. While one of the three timed flags is set, PmoveState::time counts down to its end.
inline constexpr std::uint8_t kPmoveDucked = 1;
inline constexpr std::uint8_t kPmoveJumpHeld = 2;
inline constexpr std::uint8_t kPmoveOnGround = 4;
inline constexpr std::uint8_t kPmoveTimeWaterJump = 8;  // No steering.
inline constexpr std::uint8_t kPmoveTimeLand = 16;      // No jumping.
inline constexpr std::uint8_t kPmoveTimeTeleport = 32;  // No moving.

struct MoveRules {
  float air_accelerate = 0;  // Only a switch: anything but 0 gives QuakeWorld's steering in the air.
  MoveStyle style{};
};

// For a caller that is not a mod, and so need not reach its world through a global.
class Obstacles {
 public:
  virtual ~Obstacles() = default;

  virtual Trace trace(const Vec3& start, const Vec3& mins, const Vec3& maxs, const Vec3& end) = 0;
  virtual int contents_at(const Vec3& point) = 0;
};

// Reads the state, the command and `snapinitial`, and writes the state and the remaining fields. All that it
// knows of the world comes through the two callbacks, which may return anything and may move other players.
// `obstacles`, if given, is asked in their place.
void move_player(Pmove& move, const MoveRules& rules, Obstacles* obstacles = nullptr);

}  // namespace bulkhead
