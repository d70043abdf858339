// Quake's ways for `self` to get about on foot.
#include "gameproc/csqc/builtins.h"
#include "gameproc/csqc/physics.h"
#include "shared/math/angles.h"

namespace bulkhead::csqc {
namespace {

constexpr Vec3 kStep{0, 0, 18};

Cell self_of(Call call) { return call.variables[Global::kSelf].cell(); }

// Whether there is ground within a step below each corner.
bool has_footing(Module& module, Cell entity, const Vec3& origin) {
  const Bounds box = module.variables.box_of(entity).moved(origin);
  for (const float x : {box.mins[0], box.maxs[0]}) {
    for (const float y : {box.mins[1], box.maxs[1]}) {
      const Vec3 corner{x, y, box.mins[2]};
      const Trace below = module.space.trace(corner, {}, corner - kStep, entity, false);
      if (below.fraction == 1 && below.startsolid == 0) return false;
    }
  }
  return true;
}

// Up or down a step, but not into anything or over an edge.
bool walk(Module& module, Cell entity, float yaw, float distance) {
  const Bounds box = module.variables.box_of(entity);
  const Vec3 from = module.variables(entity, Field::kOrigin).vector();
  const Trace up = module.space.trace(from, box, from + kStep, entity);
  const Trace ahead =
      module.space.trace(up.endpos, box, up.endpos + Basis::of({0, yaw, 0}).forward * distance, entity);
  const Trace down = module.space.trace(ahead.endpos, box, ahead.endpos - kStep * 2, entity);
  if (ahead.fraction < 1 || down.allsolid != 0 || down.fraction == 1 ||
      !has_footing(module, entity, down.endpos))
    return false;
  move_entity(module, entity, down.endpos);
  return true;
}

void drop_to_floor(Module& module, Call call) {
  constexpr Vec3 kDeepest{0, 0, 256};
  const Cell self = self_of(call);
  const Vec3 from = call.variables(self, Field::kOrigin).vector();
  const Trace down = module.space.trace(from, call.variables.box_of(self), from - kDeepest, self);
  const bool lands = down.fraction < 1 && down.allsolid == 0;
  if (lands) {
    const Variable flags = call.variables(self, Field::kFlags);
    flags.set(flags.whole() | kOnGroundFlag);
    move_entity(module, self, down.endpos);
  }
  call.give(lands);
}

void change_yaw(Module&, Call call) {
  const auto field = [&](Field which) { return call.variables(self_of(call), which); };
  Vec3 angles = field(Field::kAngles).vector();
  const float most = std::abs(tamed(field(Field::kYawSpeed).number()));
  angles[kYaw] +=
      std::clamp(std::remainder(field(Field::kIdealYaw).number() - angles[kYaw], 360.F), -most, most);
  angles[kYaw] -= 360 * std::floor(angles[kYaw] / 360);
  field(Field::kAngles).set(angles);
}

// As straight at `goalentity` as it can.
void move_to_goal(Module& module, Call call) {
  const Cell self = self_of(call);
  const float distance = call.number(0);
  const Vec3 way =
      call.variables.centre_of(call.variables(self, Field::kGoal).cell()) - call.variables.centre_of(self);
  if (std::hypot(way[0], way[1]) <= distance) return;
  for (const float turn : {0.F, 45.F, -45.F, 90.F, -90.F, 135.F, -135.F, 180.F}) {
    if (!walk(module, self, yaw_of(way) + turn, distance)) continue;
    call.variables(self, Field::kIdealYaw).set(yaw_of(way) + turn);
    return change_yaw(module, call);
  }
}

constexpr Builtin kWalkingBuiltins[] = {
    {32, "walkmove", "f:ff", [](Module& m, Call c) { c.give(walk(m, self_of(c), c.number(0), c.number(1))); },
     8 * Builtin::kSlow},
    {34, "droptofloor", "f:", drop_to_floor, Builtin::kSlow},
    {40, "checkbottom", "f:e",
     [](Module& m, Call c) {
       c.give(has_footing(m, c.entity(0), c.variables(c.entity(0), Field::kOrigin).vector()));
     },
     4 * Builtin::kSlow},
    {49, "changeyaw", "-:", change_yaw},
    {67, "movetogoal", "-:f", move_to_goal, 16 * Builtin::kSlow},
};

}  // namespace

Builtins walking_builtins() { return kWalkingBuiltins; }

}  // namespace bulkhead::csqc
