#include "host/server/clients/view.h"

#include <utility>

#include "shared/abi/appearance.h"
#include "shared/world/placement.h"

namespace bulkhead {
namespace {

constexpr float kEarshot = 400;  // An entity with no model is only a sound or an effect, which fades by then.

bool is_beam(const Snapshot::Entity& entity) { return (entity.state.renderfx & kRenderBeam) != 0; }

bool is_ordinary(const Snapshot::Entity& entity) {
  const Placement& place = entity.placement;
  return !is_beam(entity) && entity.state.models[0] != 0 && place.num_clusters >= 0 &&
         std::in_range<std::uint8_t>(place.areanum) && std::in_range<std::uint8_t>(place.areanum2);
}

}  // namespace

void View::Groups::clear() {
  for (const std::uint32_t key : keys_) positions_[key] = 0;
  keys_.clear();
  sets_.clear();
}

void View::Groups::add(std::uint32_t key, unsigned number) {
  if (key >= positions_.size()) positions_.resize(key + 1);
  if (positions_[key] == 0) {
    keys_.push_back(key);
    sets_.emplace_back();
    positions_[key] = static_cast<std::uint16_t>(keys_.size());
  }
  sets_[positions_[key] - 1].insert(number);
}

EntitySet View::Groups::among(ByteView bits) const {
  EntitySet all;
  for (std::size_t i = 0; i < keys_.size(); i++) {
    if ((bits[keys_[i] / 8] >> keys_[i] % 8 & 1) != 0) all.insert(sets_[i]);
  }
  return all;
}

void View::survey(const Level& level) {
  level_ = &level;
  present_ = gibs_ = {};
  by_cluster_.clear();
  by_area_.clear();
  unusual_.clear();
  const std::size_t clusters = 8 * level.map().row_bytes();
  for (const Snapshot::Entity& entity : level.snapshot.entities) {
    const unsigned number = entity.state.number;
    const bool is_player = number <= level.snapshot.players.size();
    const Vec3 origin = from_eighths(entity.state.origin);
    places_[number] = entity.state.solid == kSolidInlineModel ? Place{origin, 0, -1}
                                                              : Place{origin, is_player ? 1 / 64.F : 1, 0};
    present_.insert(number);
    gibs_.insert_if((entity.state.effects & (kEffectGib | kEffectGreenGib)) != 0 && !is_player, number);
    if (!is_ordinary(entity)) {
      unusual_.push_back(&entity);
      continue;
    }
    const Placement& place = entity.placement;
    by_area_.add(place.areanum, number);
    if (place.areanum2 != 0) by_area_.add(place.areanum2, number);
    for (const std::uint32_t cluster : std::span(place.clusternums).first(place.num_clusters)) {
      if (cluster < clusters) by_cluster_.add(cluster, number);
    }
  }
}

void View::look(ClientSlot slot, Sight& sight) {
  const Map& map = level_->map();
  const Snapshot::Player& player = level_->snapshot.players[number(slot)];
  for (int i = 0; i < 3; i++) eye_[i] = player.state.origin[i] * 0.125f + player.state.view_offset[i] * 0.25f;
  const Map::Spot spot = map.locate(eye_);
  map.pvs_around(eye_, visible_);
  audible_ = map.phs(spot.cluster);
  own_number_ = number(entity_of(slot));

  sight.player = player.state;
  sight.own = entity_of(slot);
  sight.viewed = player.viewed;
  sight.viewed_slot = static_cast<std::int16_t>(number(player.viewed) - 1);
  sight.area_bytes = level_->portals.write_area_bits(spot.area, sight.area_bits);

  EntitySet seen = by_cluster_.among(visible_);
  seen.keep_only(by_area_.among(sight.area_bits));
  for (const Snapshot::Entity* entity : unusual_)
    seen.insert_if(sees(*entity, sight.area_bits), entity->state.number);
  seen.insert_if(present_.contains(own_number_), own_number_);
  sight.entities = seen;
}

bool View::sees(const Snapshot::Entity& entity, ByteView areas) const {
  // A beam is linked by one end only, so it is sent more widely.
  const bool beam = is_beam(entity);
  const ByteView row = beam ? audible_ : ByteView(visible_);
  return is_in_sight(entity.placement, level_->map(), areas, row) &&
         (beam || entity.state.models[0] != 0 ||
          distance_squared(entity.state.number) <= kEarshot * kEarshot);
}

}  // namespace bulkhead
