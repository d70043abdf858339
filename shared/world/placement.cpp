#include "shared/world/placement.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "shared/math/truncate.h"

namespace bulkhead {
namespace {

using Leaves = std::span<const Geometry::Leaf* const>;

// What clients need to predict a collision. A box is its half width, its depth below the origin and its
// height above -32, in 5, 5 and 6 bits of 8 units each. No field is ever 0, which leaves 31 free for an
// inline model.
std::int32_t packed_solid(const Edict& edict) {
  if (edict.solid == Solid::kBsp) return kSolidInlineModel;
  if (edict.solid != Solid::kBox || (edict.svflags & kSvfDeadMonster) != 0) return 0;
  const auto field = [](float units, int most) { return std::clamp(truncate_to_int(units / 8), 1, most); };
  return field(edict.maxs[0], 31) | field(-edict.mins[2], 31) << 5 | field(edict.maxs[2] + 32, 63) << 10;
}

// A turned model gets a cube of its largest coordinate, although its corners can swing out of that.
Bounds turned_bounds(const Edict& edict) {
  if (edict.solid != Solid::kBsp || edict.s.angles == Vec3{}) return {edict.mins, edict.maxs};
  float largest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    largest = std::max({largest, std::abs(edict.mins[axis]), std::abs(edict.maxs[axis])});
  }
  return Bounds{}.grown(largest);
}

// A door is in two areas. Of more than two, the first and the last are kept.
void note_areas(Leaves leaves, Placement& placement) {
  placement.areanum = placement.areanum2 = 0;
  for (const Geometry::Leaf* leaf : leaves) {
    if (leaf->area == 0 || leaf->area == placement.areanum) continue;
    (placement.areanum == 0 ? placement.areanum : placement.areanum2) = leaf->area;
  }
}

// False if there are too many.
bool note_clusters(Leaves leaves, Placement& placement) {
  const auto first = placement.clusternums.begin();
  auto last = first;
  std::int32_t previous = -1;  // The leaves of one cluster come together.
  for (const Geometry::Leaf* leaf : leaves) {
    if (leaf->cluster < 0 || leaf->cluster == previous) continue;
    previous = leaf->cluster;
    if (std::find(first, last, leaf->cluster) != last) continue;
    if (last == placement.clusternums.end()) return false;
    *last++ = leaf->cluster;
  }
  placement.num_clusters = static_cast<std::int32_t>(last - first);
  return true;
}

}  // namespace

void place_edict(Edict& edict, const Map& map) {
  // Moves stop a little short of what they hit, so boxes that are almost in contact must count as touching.
  const Bounds bounds = turned_bounds(edict).moved(edict.s.origin).grown(1);
  edict.absmin = bounds.mins;
  edict.absmax = bounds.maxs;
  edict.size = edict.maxs - edict.mins;
  edict.s.solid = packed_solid(edict);

  std::array<const Geometry::Leaf*, 128> room;
  const auto touched = map.geometry().leaves_touching(map.model(0).headnode, bounds, room);
  note_areas(touched.leaves, edict.placement);
  if (touched.leaves.size() == room.size() || !note_clusters(touched.leaves, edict.placement)) {
    edict.placement.num_clusters = -1;
    edict.placement.headnode = touched.first_split;
  }
}

}  // namespace bulkhead
