#include "host/server/clients/view.h"

namespace bulkhead {
namespace {

constexpr float kEarshot = 400;  // An entity with no model is only a sound or an effect, which fades by then.
constexpr int kSolidBrush = 31;  // EntityState::solid of an inline model.

}  // namespace

void View::look(const Level& level, ClientSlot slot, Frame& frame) {
  const Map& map = level.map();
  const Snapshot::Player& player = level.snapshot.players[number(slot)];
  for (int i = 0; i < 3; i++) eye_[i] = player.state.origin[i] * 0.125f + player.state.view_offset[i] * 0.25f;
  const Map::Spot spot = map.locate(eye_);
  map.pvs_around(eye_, visible_);
  audible_ = map.phs(spot.cluster);
  own_number_ = number(entity_of(slot));
  max_clients_ = static_cast<int>(level.snapshot.players.size());

  frame.player = player.state;
  frame.area_bits = {};
  frame.area_bytes = level.portals.write_area_bits(spot.area, frame.area_bits);
  frame.entities.clear();
  for (const Snapshot::Entity& entity : level.snapshot.entities) {
    const bool own = entity.state.number == own_number_;
    if (!own && !sees(entity, map, frame)) continue;
    WireEntity& shown = frame.entities.emplace_back(entity.state);
    if (number(entity.owner) == own_number_)
      shown.solid = 0;  // Or the client predicts a collision with its rocket.
    if (!own && shown.number == number(player.viewed)) shown.models[0] = 0;  // The camera is inside it.
  }
}

bool View::sees(const Snapshot::Entity& entity, const Map& map, const Frame& frame) const {
  const Placement& place = entity.placement;
  const ByteView areas(frame.area_bits);
  // A door stands in two areas.
  if (!has_cluster(areas, place.areanum) && (place.areanum2 == 0 || !has_cluster(areas, place.areanum2)))
    return false;

  // A beam is linked by one end only, so it is sent more widely.
  const bool beam = (entity.state.renderfx & kRenderBeam) != 0;
  const ByteView row = beam ? audible_ : ByteView(visible_);
  bool found = place.num_clusters < 0 && map.any_cluster_under(place.headnode, row);
  for (int i = 0; i < place.num_clusters && !found; i++) found = has_cluster(row, place.clusternums[i]);
  return found &&
         (beam || entity.state.models[0] != 0 || distance_squared(entity.state) <= kEarshot * kEarshot);
}

float View::distance_squared(const WireEntity& entity) const {
  const Vec3 apart = Vec3(entity.origin[0], entity.origin[1], entity.origin[2]) * 0.125f - eye_;
  return dot(apart, apart);
}

// Clients predict against doors and lifts, whose origins say nothing of where they are. Players count as much
// nearer than they are.
float View::remoteness(const WireEntity& entity) const {
  if (entity.number == own_number_) return -2;
  if (entity.solid == kSolidBrush) return -1;
  return distance_squared(entity) / (entity.number <= max_clients_ ? 64.0f : 1.0f);
}

}  // namespace bulkhead
