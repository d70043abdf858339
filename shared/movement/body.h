#pragma once

#include "shared/movement/pmove.h"

namespace bulkhead::movement {

// The least upward share of a normal that a player can stand on. As a double, it makes 0.7f too steep.
inline constexpr double kFloorNormal = 0.7;

inline constexpr float kStandingViewHeight = 22;
inline constexpr int kTimedFlags = kPmoveTimeWaterJump | kPmoveTimeLand | kPmoveTimeTeleport;

// A player during one command, with position and velocity in floats. Between commands both are in eighths.
struct Body {
  Pmove& move;
  Vec3 origin, velocity;
  float seconds;  // That the command lasts.
  Obstacles* obstacles;
  MoveStyle style;
  const Surface* ground_surface = nullptr;
  int ground_contents = 0;
  bool on_ladder = false;

  // The callbacks get copies of the points, since they are free to write to them.
  Trace trace(Vec3 start, Vec3 end) const {
    return obstacles != nullptr ? obstacles->trace(start, move.mins, move.maxs, end)
                                : move.trace(&start, &move.mins, &move.maxs, &end);
  }
  int contents_at(Vec3 point) const {
    return obstacles != nullptr ? obstacles->contents_at(point) : move.pointcontents(&point);
  }
  bool fits_at(const Vec3& point) const { return trace(point, point).allsolid == 0; }

  bool on_ground() const { return move.groundentity != nullptr; }
  bool is_swimming() const { return move.waterlevel >= 2; }
  float gravity_step() const { return static_cast<float>(move.s.gravity) * seconds; }

  bool has(int flags) const { return (move.s.flags & flags) != 0; }
  void set(int flags) { move.s.flags |= flags; }
  void clear(int flags) { move.s.flags &= ~flags; }

  void stop_timer() {
    clear(kTimedFlags);
    move.s.time = 0;
  }

  // The list may name an entity many times; mods expect that.
  void touch(Edict* edict) {
    if (edict != nullptr && static_cast<unsigned>(move.numtouch) < move.touchents.size()) {
      move.touchents[move.numtouch++] = edict;
    }
  }
};

}  // namespace bulkhead::movement
