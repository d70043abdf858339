#include "host/server/clients/frame_encoder.h"

#include <utility>

#include "shared/abi/appearance.h"

namespace bulkhead {
namespace {

bool is_unwanted_footstep(const WireEntity& state, const Sight& sight) {
  return !sight.has_footsteps && static_cast<EntityEvent>(state.event) == EntityEvent::kFootstep;
}

// After a teleport, older clients would draw it on its way from there. A beam has its far end there.
bool keeps_old_origin(const WireEntity& state) {
  const auto event = static_cast<EntityEvent>(state.event);
  return (state.renderfx & kRenderBeam) != 0 || event == EntityEvent::kPlayerTeleport ||
         event == EntityEvent::kOtherTeleport;
}

}  // namespace

bool FrameEncoder::Shown::looks_different_in(const Sight& sight) const {
  return owner == sight.own || state.number == number(sight.viewed) || is_unwanted_footstep(state, sight);
}

WireEntity FrameEncoder::Shown::as_in(const Sight& sight) const {
  WireEntity seen = state;
  if (owner == sight.own) seen.solid = 0;  // Or the client predicts a collision with its rocket.
  if (state.number == number(sight.viewed) && sight.viewed != sight.own)
    seen.models[0] = 0;  // The camera is inside it.
  if (is_unwanted_footstep(state, sight)) seen.event = 0;
  return seen;
}

void FrameEncoder::pass_over(const Level& level) {
  EntitySet present;
  for (const Snapshot::Entity& entity : level.snapshot.entities) {
    const unsigned number = entity.state.number;
    if (!passed_over_.contains(number) || level.frame % stride_ == 1)
      came_from_[number] = entity.state.old_origin;
    present.insert(number);
  }
  passed_over_ = present;
}

void FrameEncoder::begin_frame(const Level& level) {
  level_ = &level;
  changes_.truncate(0);
  for (std::vector<Pieces>& by_age : pieces_) {
    for (Pieces& pieces : by_age) pieces.known = {};
  }
  const std::vector<Snapshot::Entity>& entities = level.snapshot.entities;
  Scene& scene = scene_at(0);
  present_ = &scene;
  if (!entities.empty() && entities.back().state.number >= scene.size())
    scene.resize(entities.back().state.number + 1);
  for (const Snapshot::Entity& entity : entities) scene[entity.state.number] = {entity.state, entity.owner};
  std::exchange(passed_over_, {}).for_each([&](unsigned number) {
    if (number < scene.size() && !keeps_old_origin(scene[number].state))
      scene[number].state.old_origin = came_from_[number];
  });
}

FrameEncoder::Piece FrameEncoder::encode(const WireEntity* old, const WireEntity& entity) {
  const std::size_t start = changes_.size();
  write_entity_change(changes_, old, &entity,
                      {level_->baselines, static_cast<int>(level_->snapshot.players.size()), dialect_});
  return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(changes_.size() - start)};
}

// `base` is null if the client does not have the entity.
inline FrameEncoder::Piece FrameEncoder::change_of(unsigned number, const Sight* base, const Sight& sight,
                                                   const Scene& past, Pieces& pieces) {
  const Shown& now = (*present_)[number];
  const Shown* const then = base != nullptr ? &past[number] : nullptr;
  if (now.looks_different_in(sight) || (then != nullptr && then->looks_different_in(*base))) {
    const WireEntity old = then != nullptr ? then->as_in(*base) : WireEntity();
    return encode(then != nullptr ? &old : nullptr, now.as_in(sight));
  }
  if (!pieces.known.contains(number)) {
    pieces.known.insert(number);
    pieces.by_number[number] = encode(then != nullptr ? &then->state : nullptr, now.state);
  }
  return pieces.by_number[number];
}

void FrameEncoder::write(Writer& out, std::size_t room, const Sight* base, Sight& sight, const View& view,
                         const Dialect& dialect) {
  dialect_ = dialect;
  const std::size_t start = out.size();
  write_frame_head(out, base, sight, dialect);
  const EntitySet had = base != nullptr ? base->entities : EntitySet();
  const int age = base != nullptr ? sight.number - base->number : 0;
  const Scene& past = scene_at(age);
  std::vector<Pieces>& by_age = pieces_[static_cast<int>(dialect.entity_coding())];
  if (age >= std::ssize(by_age)) by_age.resize(age + 1);

  // As if it removed all that the client has, to which each entity then adds its cost.
  auto excess =
      static_cast<std::ptrdiff_t>(out.size() - start + kFrameEndBytes) - static_cast<std::ptrdiff_t>(room);
  had.for_each([&](unsigned number) { excess += removal_bytes(number); });
  std::size_t count = 0;
  sight.entities.for_each([&](unsigned number) { contenders_[count++] = {view.remoteness(number), number}; });
  const std::span<Contender> nearest =
      keep_nearest(std::span(contenders_).first(count), dialect.most_entities());
  for (Contender& each : nearest) {
    const unsigned number = each.number();
    const bool is_known = had.contains(number);
    chosen_[number] = change_of(number, is_known ? base : nullptr, sight, past, by_age[is_known ? age : 0]);
    each.set_cost(static_cast<int>(chosen_[number].size) - (is_known ? removal_bytes(number) : 0));
    excess += each.cost();
  }
  sight.entities = {};
  for (const Contender& each : save_bytes(nearest, excess)) sight.entities.insert(each.number());

  (had | sight.entities).for_each([&](unsigned number) {
    if (!sight.entities.contains(number))
      return write_entity_removal(out, static_cast<std::uint16_t>(number));
    out.bytes(changes_.view().subspan(chosen_[number].start, chosen_[number].size));
  });
  write_frame_end(out);
}

}  // namespace bulkhead
