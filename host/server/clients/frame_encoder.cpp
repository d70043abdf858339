#include "host/server/clients/frame_encoder.h"

namespace bulkhead {

bool FrameEncoder::Shown::looks_different_in(const Sight& sight) const {
  return owner == sight.own || state.number == number(sight.viewed);
}

WireEntity FrameEncoder::Shown::as_in(const Sight& sight) const {
  WireEntity seen = state;
  if (owner == sight.own) seen.solid = 0;  // Or the client predicts a collision with its rocket.
  if (state.number == number(sight.viewed) && sight.viewed != sight.own)
    seen.models[0] = 0;  // The camera is inside it.
  return seen;
}

void FrameEncoder::begin_frame(const Level& level) {
  level_ = &level;
  changes_.truncate(0);
  for (Pieces& pieces : by_age_) pieces.known = {};
  const std::vector<Snapshot::Entity>& entities = level.snapshot.entities;
  Scene& scene = scenes_[level.frame % kFrameBackup];
  if (!entities.empty() && entities.back().state.number >= scene.size())
    scene.resize(entities.back().state.number + 1);
  for (const Snapshot::Entity& entity : entities) scene[entity.state.number] = {entity.state, entity.owner};
}

FrameEncoder::Piece FrameEncoder::encode(const WireEntity* old, const WireEntity& entity) {
  const std::size_t start = changes_.size();
  write_entity_change(changes_, old, &entity,
                      {level_->baselines, static_cast<int>(level_->snapshot.players.size())});
  return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(changes_.size() - start)};
}

// `base` is null if the client does not have the entity.
inline FrameEncoder::Piece FrameEncoder::change_of(unsigned number, const Sight* base, const Sight& sight) {
  const Shown& now = scene_of(sight)[number];
  const Shown* const then = base != nullptr ? &scene_of(*base)[number] : nullptr;
  if (now.looks_different_in(sight) || (then != nullptr && then->looks_different_in(*base))) {
    const WireEntity old = then != nullptr ? then->as_in(*base) : WireEntity();
    return encode(then != nullptr ? &old : nullptr, now.as_in(sight));
  }
  Pieces& pieces = by_age_[base != nullptr ? sight.number - base->number : 0];
  if (!pieces.known.contains(number)) {
    pieces.known.insert(number);
    pieces.by_number[number] = encode(then != nullptr ? &then->state : nullptr, now.state);
  }
  return pieces.by_number[number];
}

void FrameEncoder::write(Writer& out, std::size_t room, const Sight* base, Sight& sight, const View& view) {
  const std::size_t start = out.size();
  write_frame_head(out, base, sight);
  const EntitySet had = base != nullptr ? base->entities : EntitySet();
  const std::size_t age = base != nullptr ? sight.number - base->number : 0;
  if (age >= by_age_.size()) by_age_.resize(age + 1);

  // As if it removed all that the client has, to which each entity then adds its cost.
  auto excess =
      static_cast<std::ptrdiff_t>(out.size() - start + kFrameEndBytes) - static_cast<std::ptrdiff_t>(room);
  had.for_each([&](unsigned number) { excess += removal_bytes(number); });
  const Scene& scene = scene_of(sight);
  std::size_t count = 0;
  sight.entities.for_each([&](unsigned number) {
    contenders_[count++] = {view.remoteness(scene[number].state), number};
  });
  const std::span<Contender> nearest = keep_nearest(std::span(contenders_).first(count));
  for (Contender& each : nearest) {
    const unsigned number = each.number();
    const bool is_known = had.contains(number);
    chosen_[number] = change_of(number, is_known ? base : nullptr, sight);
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
