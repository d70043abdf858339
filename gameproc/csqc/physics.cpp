#include "gameproc/csqc/physics.h"

namespace bulkhead::csqc {
namespace {

// Quake's numbers. With any other, an entity stays where it is put.
constexpr int kFly = 5, kToss = 6, kNoClip = 8, kFlyMissile = 9, kBounce = 10;
constexpr float kSteepestGround = 0.7F, kSlowestBounce = 60;

void think_if_due(Module& module, Cell entity) {
  const Variable due = module.variables(entity, Field::kNextThink);
  if (!(due.number() > 0 && due.number() <= module.variables[Global::kTime].number())) return;
  due.set(0);
  module.call_field(entity, Field::kThink);
}

void rebound(Module& module, Cell entity, int type, const Vec3& normal) {
  const auto field = [&](Field which) { return module.variables(entity, which); };
  Vec3 velocity = field(Field::kVelocity).vector();
  velocity = velocity - normal * (dot(velocity, normal) * (type == kBounce ? 1.5F : 1));
  const bool rests =
      normal[2] > kSteepestGround && (type == kToss || (type == kBounce && velocity[2] < kSlowestBounce));
  field(Field::kVelocity).set(rests ? Vec3() : velocity);
  if (!rests) return;
  field(Field::kSpin).set(Vec3());
  field(Field::kFlags).set(field(Field::kFlags).whole() | kOnGroundFlag);
}

void fly(Module& module, Cell entity, float seconds) {
  const auto field = [&](Field which) { return module.variables(entity, which); };
  const int type = field(Field::kMoveType).whole();
  const bool falls = type == kToss || type == kBounce;
  if (falls ? (field(Field::kFlags).whole() & kOnGroundFlag) != 0
            : type != kFly && type != kNoClip && type != kFlyMissile)
    return;
  Vec3 velocity = field(Field::kVelocity).vector();
  if (falls) velocity[2] -= module.variables[Global::kMoveGravity].number() * seconds;
  const Vec3 from = field(Field::kOrigin).vector(), to = from + velocity * seconds;
  field(Field::kVelocity).set(velocity);
  field(Field::kOldOrigin).set(from);
  field(Field::kAngles).set(field(Field::kAngles).vector() + field(Field::kSpin).vector() * seconds);
  if (type == kNoClip) return move_entity(module, entity, to);

  const Trace way = module.space.trace(from, module.variables.box_of(entity), to, entity);
  move_entity(module, entity, way.endpos);
  if (way.fraction == 1 || module.entities.is_free(entity)) return;
  const Cell met = module.space.entity_met(way);
  rebound(module, entity, type, way.plane.normal);
  module.space.publish(way);
  module.call_field(entity, Field::kTouch, met);
  if (met != 0 && !module.entities.is_free(entity)) module.call_field(met, Field::kTouch, entity);
}

}  // namespace

void run_entities(Module& module, float seconds) {
  for (Cell entity = module.entities.after(0); entity != 0; entity = module.entities.after(entity)) {
    think_if_due(module, entity);
    if (seconds > 0) fly(module, entity, seconds);
  }
}

void move_entity(Module& module, Cell entity, const Vec3& origin) {
  module.variables(entity, Field::kOrigin).set(origin);
  module.space.link(entity);
  for (const Cell trigger : module.space.triggers_touching(entity)) {
    if (trigger != entity && !module.entities.is_free(entity))
      module.call_field(trigger, Field::kTouch, entity);
  }
}

}  // namespace bulkhead::csqc
