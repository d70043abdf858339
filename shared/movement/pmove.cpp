#include "shared/movement/pmove.h"

#include <algorithm>

#include "shared/abi/contents.h"
#include "shared/math/angles.h"
#include "shared/movement/body.h"
#include "shared/movement/slide.h"
#include "shared/movement/snap.h"
#include "shared/movement/steering.h"
#include "shared/movement/surroundings.h"

namespace bulkhead {
namespace movement {
namespace {

// Only looking down is limited. During a teleport the view is level, and the yaw does not wrap.
Vec3 view_angles(const Pmove& move) {
  constexpr float kDegrees = 360.0f / 65536;
  constexpr float kSteepestPitch = 89;
  const auto sum = [&](int axis) { return move.cmd.angles[axis] + move.s.delta_angles[axis]; };
  const auto wrapped = [&](int axis) { return static_cast<std::int16_t>(sum(axis)) * kDegrees; };
  if ((move.s.flags & kPmoveTimeTeleport) != 0) return {0, static_cast<float>(sum(kYaw)) * kDegrees, 0};
  return {std::min(wrapped(kPitch), kSteepestPitch), wrapped(kYaw), wrapped(kRoll)};
}

// The view's directions at any pitch, for the price of one sine of the yaw.
struct Facing {
  SinCos yaw, roll;

  explicit Facing(const Vec3& angles) : yaw(SinCos::of(angles[kYaw])), roll(SinCos::of(angles[kRoll])) {}
  Basis at_pitch(float degrees) const { return Basis::of(SinCos::of(degrees), yaw, roll); }
};

// By the command, however long that lasts.
void brake_corpse(Body& body) {
  constexpr float kSpeedLost = 20;
  const float speed = length(body.velocity) - kSpeedLost;
  body.velocity = speed <= 0 ? Vec3{} : normalized(body.velocity) * speed;
}

void count_down(Body& body) {
  PmoveState& state = body.move.s;
  if (state.time == 0) return;
  const int steps = std::max(body.move.cmd.msec / 8, 1);
  if (steps >= state.time) {
    body.stop_timer();
  } else {
    state.time -= steps;
  }
}

// Any other flag in the contents, such as a current, makes water as thick as lava.
float paddling_speed(int watertype) {
  if (watertype == kContentsWater) return 100;
  return watertype == kContentsSlime ? 80 : 50;
}

void jump_if_asked(Body& body) {
  constexpr int kLeastPress = 10;
  constexpr float kJumpSpeed = 270;
  constexpr float kPlungeSpeed = -300;
  Pmove& move = body.move;
  if (body.has(kPmoveTimeLand)) return;
  if (move.cmd.up < kLeastPress) {
    body.clear(kPmoveJumpHeld);
    return;
  }
  if (body.has(kPmoveJumpHeld)) return;

  float& rise = body.velocity[2];
  if (body.is_swimming()) {
    if (rise > kPlungeSpeed && !body.style.has(MoveStyle::kNoPaddling)) rise = paddling_speed(move.watertype);
  } else if (body.on_ground()) {
    body.set(kPmoveJumpHeld);
    rise = std::max(rise + kJumpSpeed, kJumpSpeed);  // Adding to a rise is what makes a double jump.
  }
  move.groundentity = nullptr;
}

void continue_water_jump(Body& body) {
  body.velocity[2] -= body.gravity_step();
  if (body.velocity[2] < 0) body.stop_timer();
  step_and_slide(body);
}

void move_among_walls(Body& body, const MoveRules& rules) {
  Pmove& move = body.move;
  const Facing facing(move.viewangles);
  const Basis view = facing.at_pitch(move.viewangles[kPitch]);

  choose_posture(body);
  if (move.snapinitial != 0) settle(body);
  sense_ground_and_water(body);
  if (move.s.type == PmoveType::kDead && body.on_ground()) brake_corpse(body);
  sense_ladder_and_bank(body, view.forward);
  count_down(body);

  if (!body.has(kPmoveTimeTeleport | kPmoveTimeWaterJump)) {
    jump_if_asked(body);
    apply_friction(body);
    if (body.is_swimming()) {
      swim(body, view);
    } else {
      walk(body, facing.at_pitch(move.viewangles[kPitch] / 3), rules);  // So that looking down slows little.
    }
  } else if (!body.has(kPmoveTimeTeleport)) {
    continue_water_jump(body);
  }
  sense_ground_and_water(body);
}

}  // namespace
}  // namespace movement

void move_player(Pmove& move, const MoveRules& rules, Obstacles* obstacles) {
  move.numtouch = 0;
  move.viewangles = movement::view_angles(move);
  move.viewheight = 0;
  move.groundentity = nullptr;
  move.watertype = 0;
  move.waterlevel = 0;
  if (move.s.type >= PmoveType::kDead) move.cmd.forward = move.cmd.side = move.cmd.up = 0;
  if (move.s.type == PmoveType::kFreeze) return;

  movement::Body body{move,
                      from_eighths(move.s.origin),
                      from_eighths(move.s.velocity),
                      static_cast<float>(move.cmd.msec) * 0.001f,
                      obstacles,
                      rules.style};
  if (move.s.type == PmoveType::kSpectator) {
    move.viewheight = movement::kStandingViewHeight;
    if (rules.style.has(MoveStyle::kQuickFlight)) body.seconds *= 2;
    movement::fly(body, Basis::of(move.viewangles));
  } else {
    movement::move_among_walls(body, rules);
  }
  movement::snap(body);
}

}  // namespace bulkhead
