#include "host/server/clients/view.h"
#include "shared/abi/appearance.h"

#include <utility>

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

void View::survey(const Level& level) {
  level_ = &level;
  max_clients_ = static_cast<int>(level.snapshot.players.size());
  present_ = gibs_ = {};
  footholds_.clear();
  unusual_.clear();
  const std::size_t clusters = 8 * level.map().row_bytes();
  for (const Snapshot::Entity& entity : level.snapshot.entities) {
    present_.insert(entity.state.number);
    if ((entity.state.effects & (kEffectGib | kEffectGreenGib)) != 0 && entity.state.number > max_clients_)
      gibs_.insert(entity.state.number);
    if (!is_ordinary(entity)) {
      unusual_.push_back(&entity);
      continue;
    }
    const Placement& place = entity.placement;
    const auto area = static_cast<std::uint8_t>(place.areanum);
    const auto other_area = place.areanum2 != 0 ? static_cast<std::uint8_t>(place.areanum2) : area;
    for (const std::uint32_t cluster : std::span(place.clusternums).first(place.num_clusters)) {
      if (cluster < clusters) footholds_.push_back({cluster, entity.state.number, area, other_area});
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

  // Without branches, since nothing foretells what a player sees.
  EntitySet seen;
  const auto bit = [](const std::uint8_t* row, unsigned place) { return row[place / 8] >> place % 8; };
  const std::uint8_t *const areas = sight.area_bits.data(), *const visible = visible_.data();
  for (const Foothold& each : footholds_) {
    const int shows = bit(visible, each.cluster) & (bit(areas, each.area) | bit(areas, each.other_area));
    seen.insert_if((shows & 1) != 0, each.number);
  }
  for (const Snapshot::Entity* entity : unusual_)
    seen.insert_if(sees(*entity, sight.area_bits), entity->state.number);
  seen.insert_if(present_.contains(own_number_), own_number_);
  sight.entities = seen;
}

bool View::sees(const Snapshot::Entity& entity, ByteView areas) const {
  const Placement& place = entity.placement;
  // A door stands in two areas.
  if (!has_cluster(areas, place.areanum) && (place.areanum2 == 0 || !has_cluster(areas, place.areanum2)))
    return false;

  // A beam is linked by one end only, so it is sent more widely.
  const bool beam = is_beam(entity);
  const ByteView row = beam ? audible_ : ByteView(visible_);
  bool found = place.num_clusters < 0 && level_->map().any_cluster_under(place.headnode, row);
  for (int i = 0; i < place.num_clusters && !found; i++) found = has_cluster(row, place.clusternums[i]);
  return found &&
         (beam || entity.state.models[0] != 0 || distance_squared(entity.state) <= kEarshot * kEarshot);
}

}  // namespace bulkhead
