#include "host/client/session/known_world.h"

#include "shared/abi/contents.h"
#include "shared/base/text.h"

namespace bulkhead {

KnownWorld::KnownWorld(const Map& map) : map_(map), world_(map, [](std::string_view) {}) {
  world_.set_edicts({edicts_.data(), sizeof(Edict), kMaxEdicts});
}

void KnownWorld::show(const LevelState& level) {
  while (used_ > 1) world_.unlink(edicts_[--used_]);
  for (const WireEntity& entity : level.frame.entities) {
    if (entity.solid == 0 || entity.number == level.slot + 1) continue;
    Edict& edict = edicts_.at(used_) = {};
    if (!give_shape(edict, entity, level.configstrings)) continue;
    edict.inuse = 1;
    edict.s.origin = from_eighths(entity.origin);
    world_.link(edict);
    used_++;
  }
}

// The inverse of packed_solid() in shared/world/placement.cpp.
bool KnownWorld::give_shape(Edict& edict, const WireEntity& entity, const Configstrings& names) const {
  if (entity.solid != kSolidInlineModel) {
    const auto field = [&](int shift, int mask) {
      return static_cast<float>(8 * (entity.solid >> shift & mask));
    };
    const float reach = field(0, 31);
    edict.solid = Solid::kBox;
    edict.mins = {-reach, -reach, -field(5, 31)};
    edict.maxs = {reach, reach, field(10, 63) - 32};
    return true;
  }
  const std::string_view name = names[kCsModels + entity.models[0]];
  const int model = name.starts_with('*') ? parse_number<int>(name.substr(1)).value_or(0) : 0;
  if (model < 1 || model >= map_.model_count()) return false;
  edict.solid = Solid::kBsp;
  edict.s.modelindex[0] = model + 1;
  edict.mins = map_.model(model).mins;
  edict.maxs = map_.model(model).maxs;
  for (int axis = 0; axis < 3; axis++) edict.s.angles[axis] = entity.angles[axis] * (360.F / 256);
  return true;
}

Trace KnownWorld::trace(const Vec3& start, const Vec3& mins, const Vec3& maxs, const Vec3& end) {
  return world_.trace(start, mins, maxs, end, nullptr, kMaskPlayerSolid);
}

}  // namespace bulkhead
