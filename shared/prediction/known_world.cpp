#include "shared/prediction/known_world.h"

#include <cstdlib>

#include "shared/abi/contents.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

// The inverse of packed_solid() in shared/world/placement.cpp.
void give_box(Edict& edict, std::uint16_t solid) {
  const auto field = [&](int shift, int mask) { return static_cast<float>(8 * (solid >> shift & mask)); };
  const float reach = field(0, 31);
  edict.solid = Solid::kBox;
  edict.mins = {-reach, -reach, -field(5, 31)};
  edict.maxs = {reach, reach, field(10, 63) - 32};
}

class PlayerObstacles final : public Obstacles {
 public:
  explicit PlayerObstacles(World& world) : world_(world) {}

  Trace trace(const Vec3& start, const Vec3& mins, const Vec3& maxs, const Vec3& end) override {
    return world_.trace(start, mins, maxs, end, nullptr, kMaskPlayerSolid);
  }
  int contents_at(const Vec3& point) override { return world_.point_contents(point); }

 private:
  World& world_;
};

}  // namespace

KnownWorld::KnownWorld(const Map& map, int more)
    : map_(map), edicts_(kMaxEdicts + more), world_(map, [](std::string_view) {}) {
  world_.set_edicts({edicts_.data(), sizeof(Edict), kMaxEdicts + more});
}

void KnownWorld::show(const Frame& frame, int own_number, const Configstrings& names) {
  air_accelerate_ = std::strtof(std::string(names[kCsAirAccelerate]).c_str(), nullptr);
  for (const int number : shown_) world_.unlink(edicts_[number]);
  shown_.clear();
  for (const WireEntity& entity : frame.entities) {
    if (entity.solid == 0 || entity.number == own_number) continue;
    Edict& edict = edicts_.at(entity.number) = {};
    if (entity.solid != kSolidInlineModel) {
      give_box(edict, entity.solid);
    } else if (give_inline_model(edict, names[kCsModels + entity.models[0]])) {
      for (int axis = 0; axis < 3; axis++) edict.s.angles[axis] = entity.angles[axis] * (360.F / 256);
    } else {
      continue;
    }
    edict.inuse = 1;
    edict.s.origin = from_eighths(entity.origin);
    world_.link(edict);
    shown_.push_back(entity.number);
  }
}

bool KnownWorld::give_inline_model(Edict& edict, std::string_view name) const {
  const int model = name.starts_with('*') ? parse_number<int>(name.substr(1)).value_or(0) : 0;
  if (model < 1 || model >= map_.model_count()) return false;
  edict.solid = Solid::kBsp;
  edict.s.modelindex[0] = model + 1;
  edict.mins = map_.model(model).mins;
  edict.maxs = map_.model(model).maxs;
  return true;
}

Pmove KnownWorld::after(const PmoveState& state, const UserCmd& move, MoveStyle style) {
  Pmove step{};
  step.s = state;
  step.cmd = move;
  PlayerObstacles obstacles(world_);
  move_player(step, {air_accelerate_, style}, &obstacles);
  return step;
}

PmoveState move_state_of(const WirePlayer& player) {
  const auto type =
      static_cast<PmoveType>(std::min<int>(player.move_type, static_cast<int>(PmoveType::kFreeze)));
  return {type,           player.origin,      player.velocity, player.move_flags, player.move_time,
          player.gravity, player.delta_angles};
}

}  // namespace bulkhead
