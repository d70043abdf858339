#include "shared/movement/surroundings.h"

#include <initializer_list>

#include "shared/abi/contents.h"
#include "shared/math/truncate.h"

namespace bulkhead::movement {
namespace {

struct Posture {
  float feet, head, eyes;  // Above the origin.
};

constexpr Posture kStanding{-24, 32, kStandingViewHeight};
constexpr Posture kDucking{-24, 4, -2};
constexpr Posture kGibbed{0, 16, 8};

void adopt(Pmove& move, const Posture& posture) {
  constexpr float kHalfWidth = 16;
  move.mins = {-kHalfWidth, -kHalfWidth, posture.feet};
  move.maxs = {kHalfWidth, kHalfWidth, posture.head};
  move.viewheight = posture.eyes;
}

void leave_ground(Body& body) {
  body.move.groundentity = nullptr;
  body.clear(kPmoveOnGround);
}

void stand_on(Body& body, Edict* ground) {
  constexpr float kHardLanding = -200;  // Running down a slope is slower than this.
  constexpr float kVeryHardLanding = -400;
  body.move.groundentity = ground;
  if (body.has(kPmoveTimeWaterJump)) body.stop_timer();
  if (!body.has(kPmoveOnGround) && body.velocity[2] < kHardLanding &&
      !body.style.has(MoveStyle::kNoLandingPause)) {
    body.set(kPmoveTimeLand);
    body.move.s.time = body.velocity[2] < kVeryHardLanding ? 25 : 18;
  }
  body.set(kPmoveOnGround);
}

void sense_ground(Body& body) {
  constexpr float kTakeOffSpeed = 180;
  constexpr float kFootReach = 0.25f;
  if (body.velocity[2] > kTakeOffSpeed) {
    leave_ground(body);
    return;
  }
  const Trace below = body.trace(body.origin, body.origin - Vec3{0, 0, kFootReach});
  body.ground_surface = below.surface;
  body.ground_contents = below.contents;
  if (below.ent == nullptr || (below.plane.normal[2] < kFloorNormal && below.startsolid == 0)) {
    leave_ground(body);
  } else {
    stand_on(body, below.ent);
  }
  body.touch(below.ent);  // Even in mid-air, where it is the world.
}

// The water level counts how many of feet, waist and eyes are under.
void sense_water(Body& body) {
  Pmove& move = body.move;
  const int eyes = truncate_to_int(move.viewheight - move.mins[2]);
  const float feet = body.origin[2] + move.mins[2];
  move.waterlevel = 0;
  move.watertype = 0;
  for (const int height : {1, eyes / 2, eyes}) {
    const int contents =
        body.contents_at({body.origin[0], body.origin[1], feet + static_cast<float>(height)});
    if ((contents & kMaskWater) == 0) return;
    if (move.waterlevel++ == 0) move.watertype = contents;
  }
}

// A wall at the height of the waist, with nothing at all above it.
bool faces_bank(const Body& body, const Vec3& ahead) {
  const Vec3 wall = body.origin + ahead * 30 + Vec3{0, 0, 4};
  return (body.contents_at(wall) & kContentsSolid) != 0 && body.contents_at(wall + Vec3{0, 0, 16}) == 0;
}

}  // namespace

void choose_posture(Body& body) {
  Pmove& move = body.move;
  if (move.s.type == PmoveType::kGib) {
    adopt(move, kGibbed);
    return;
  }
  adopt(move, kStanding);
  if (move.s.type == PmoveType::kDead || (move.cmd.up < 0 && body.has(kPmoveOnGround))) {
    body.set(kPmoveDucked);
  } else if (body.has(kPmoveDucked) && body.fits_at(body.origin)) {
    body.clear(kPmoveDucked);
  }
  if (body.has(kPmoveDucked)) adopt(move, kDucking);
}

void sense_ground_and_water(Body& body) {
  sense_ground(body);
  sense_water(body);
}

void sense_ladder_and_bank(Body& body, const Vec3& forward) {
  constexpr float kLeapAhead = 50;
  constexpr float kLeapUp = 350;
  if (body.move.s.time != 0) return;
  const Vec3 ahead = normalized({forward[0], forward[1], 0});
  const Trace wall = body.trace(body.origin, body.origin + ahead);
  body.on_ladder = wall.fraction < 1 && (wall.contents & kContentsLadder) != 0;

  if (body.move.waterlevel != 2 || !faces_bank(body, ahead)) return;
  body.velocity = {ahead[0] * kLeapAhead, ahead[1] * kLeapAhead, kLeapUp};
  body.set(kPmoveTimeWaterJump);
  body.move.s.time = 255;
}

}  // namespace bulkhead::movement
