#include "shared/movement/steering.h"

#include <algorithm>
#include <cmath>

#include "shared/abi/contents.h"
#include "shared/movement/slide.h"

namespace bulkhead::movement {
namespace {

// Speeds are in units a second. Accelerations and frictions are multiples of a speed, each second.
constexpr float kDuckSpeed = 100;
constexpr float kClimbSpeed = 200;
constexpr float kAcceleration = 10;
constexpr float kAirAcceleration = 1;
constexpr float kFlightFriction = 9, kGlidingFriction = 4;

struct Gait {
  float run_speed, swimming_share, ground_friction, water_friction;
};

Gait gait_of(const Body& body) {
  return body.style.has(MoveStyle::kQuakeWorld) ? Gait{320, 0.7f, 4, 4} : Gait{300, 0.5f, 6, 1};
}

// Where the player wants to go, and how fast.
struct Wish {
  Vec3 direction;
  float speed;

  static Wish of(const Vec3& velocity, float top_speed) {
    return {normalized(velocity), std::min(length(velocity), top_speed)};
  }
};

Vec3 commanded_velocity(const UserCmd& cmd, const Vec3& forward, const Vec3& right) {
  return forward * cmd.forward + right * cmd.side;
}

// Adds up to `gain` along a direction, and returns false if the body already goes at `speed` along it. Speed
// across the direction is not limited, which is why strafe jumping works.
bool push(Body& body, const Vec3& direction, float speed, float gain) {
  const float lacking = speed - dot(body.velocity, direction);
  if (lacking <= 0) return false;
  body.velocity = body.velocity + direction * std::min(gain, lacking);
  return true;
}

bool accelerate(Body& body, const Wish& wish, float acceleration) {
  return push(body, wish.direction, wish.speed, acceleration * body.seconds * wish.speed);
}

// A slow body is braked as if it were faster, so that it comes to a full stop.
float speed_lost(const Body& body, float speed, float friction) {
  constexpr float kLeastBrakedSpeed = 100;
  return std::max(speed, kLeastBrakedSpeed) * friction * body.seconds;
}

void slow_down(Body& body, float speed, float loss) {
  body.velocity = body.velocity * (std::max(speed - loss, 0.0f) / speed);
}

Vec3 current_in(int contents) {
  const auto flow = [contents](int with, int against) {
    return static_cast<float>(((contents & with) != 0 ? 1 : 0) - ((contents & against) != 0 ? 1 : 0));
  };
  return {flow(kContentsCurrentEast, kContentsCurrentWest),
          flow(kContentsCurrentNorth, kContentsCurrentSouth), flow(kContentsCurrentUp, kContentsCurrentDown)};
}

// Walking into a ladder climbs it the way that the player looks.
float climbing_speed(const Pmove& move) {
  constexpr float kLeastPitch = 15;
  const float pitch = move.viewangles[kPitch];
  if (move.cmd.forward > 0 && std::abs(pitch) >= kLeastPitch) return pitch < 0 ? kClimbSpeed : -kClimbSpeed;
  if (move.cmd.up == 0) return 0;
  return move.cmd.up > 0 ? kClimbSpeed : -kClimbSpeed;
}

// Ladders, currents and conveyors work on what the player wants, not on the velocity itself.
Vec3 with_surroundings(const Body& body, Vec3 wanted) {
  constexpr float kLadderSideSpeed = 25;
  constexpr float kCurrentSpeed = 400;
  constexpr float kConveyorSpeed = 100;
  if (body.on_ladder && std::abs(body.velocity[2]) <= kClimbSpeed) {
    wanted = {std::clamp(wanted[0], -kLadderSideSpeed, kLadderSideSpeed),
              std::clamp(wanted[1], -kLadderSideSpeed, kLadderSideSpeed), climbing_speed(body.move)};
  }
  if ((body.move.watertype & kMaskCurrent) != 0) {
    const bool wading = body.move.waterlevel == 1 && body.on_ground();
    wanted = wanted + current_in(body.move.watertype) * (wading ? kCurrentSpeed / 2 : kCurrentSpeed);
  }
  if (body.on_ground()) wanted = wanted + current_in(body.ground_contents) * kConveyorSpeed;
  return wanted;
}

// With no wish to go up or down, gravity brakes the climb in either direction.
void climb(Body& body, const Wish& wish, bool holding_still) {
  accelerate(body, wish, kAcceleration);
  if (holding_still) {
    float& rise = body.velocity[2];
    rise = rise > 0 ? std::max(rise - body.gravity_step(), 0.0f) : std::min(rise + body.gravity_step(), 0.0f);
  }
  step_and_slide(body);
}

void run(Body& body, const Wish& wish) {
  body.velocity[2] = 0;
  accelerate(body, wish, kAcceleration);
  body.velocity[2] = body.move.s.gravity > 0 ? 0 : body.velocity[2] - body.gravity_step();
  if (body.velocity[0] != 0 || body.velocity[1] != 0) step_and_slide(body);
}

void fall(Body& body, const Wish& wish, const MoveRules& rules) {
  constexpr float kAirSteeringSpeed = 30;
  if (rules.air_accelerate != 0 || body.style.has(MoveStyle::kQuakeWorld)) {
    push(body, wish.direction, std::min(wish.speed, kAirSteeringSpeed),
         kAcceleration * wish.speed * body.seconds);
  } else {
    accelerate(body, wish, kAirAcceleration);
  }
  body.velocity[2] -= body.gravity_step();
  step_and_slide(body);
}

}  // namespace

void apply_friction(Body& body) {
  const float speed = length(body.velocity);
  if (speed < 1) {
    body.velocity = {0, 0, body.velocity[2]};
    return;
  }
  const bool has_grip =
      body.on_ground() && body.ground_surface != nullptr && (body.ground_surface->flags & kSurfaceSlick) == 0;
  float loss = has_grip || body.on_ladder ? speed_lost(body, speed, gait_of(body).ground_friction) : 0;
  if (!body.on_ladder)
    loss += speed * gait_of(body).water_friction * static_cast<float>(body.move.waterlevel) * body.seconds;
  slow_down(body, speed, loss);
}

void swim(Body& body, const Basis& view) {
  constexpr float kSinkSpeed = 60;
  const UserCmd& cmd = body.move.cmd;
  const bool idle = cmd.forward == 0 && cmd.side == 0 && cmd.up == 0;
  Vec3 wanted = commanded_velocity(cmd, view.forward, view.right);
  wanted[2] += idle ? -kSinkSpeed : static_cast<float>(cmd.up);

  Wish wish = Wish::of(with_surroundings(body, wanted), gait_of(body).run_speed);
  wish.speed *= gait_of(body).swimming_share;
  accelerate(body, wish, kAcceleration);
  step_and_slide(body);
}

void walk(Body& body, const Basis& heading, const MoveRules& rules) {
  const Vec3 commanded = commanded_velocity(body.move.cmd, heading.forward, heading.right);
  const Vec3 wanted = with_surroundings(body, {commanded[0], commanded[1], 0});
  const Wish wish = Wish::of(wanted, body.has(kPmoveDucked) ? kDuckSpeed : gait_of(body).run_speed);
  if (body.on_ladder) {
    climb(body, wish, wanted[2] == 0);
  } else if (body.on_ground()) {
    run(body, wish);
  } else {
    fall(body, wish, rules);
  }
}

// Unless gliding, a spectator moves only while gaining speed, and so stops dead when the keys are let go.
void fly(Body& body, const Basis& view) {
  const bool glides = body.style.has(MoveStyle::kGliding);
  if (const float speed = length(body.velocity); speed < 1) {
    body.velocity = {};
  } else {
    slow_down(body, speed, speed_lost(body, speed, glides ? kGlidingFriction : kFlightFriction));
  }
  Vec3 wanted = commanded_velocity(body.move.cmd, normalized(view.forward), normalized(view.right));
  wanted[2] += static_cast<float>(body.move.cmd.up);
  if (accelerate(body, Wish::of(wanted, gait_of(body).run_speed), kAcceleration) || glides) {
    body.origin = body.origin + body.velocity * body.seconds;
  }
}

}  // namespace bulkhead::movement
