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
Bounds4 turned_bounds(const Edict& edict) {
  if (edict.solid != Solid::kBsp || edict.s.angles == Vec3{}) return own_box(edict);
  float largest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    largest = std::max({largest, std::abs(edict.mins[axis]), std::abs(edict.maxs[axis])});
  }
  return Bounds4{}.grown(splat(largest));
}

// The first of some numbers that is not `kNone`, and the last that differs from it.
template <std::int32_t kNone>
struct FirstAndOther {
  std::int32_t first = kNone, other = kNone;

  // Without branches, which would go wrong half the time.
  void note(std::int32_t number) {
    const std::int32_t is_unset = first == kNone ? -1 : 0;
    first ^= (first ^ number) & is_unset;
    const std::int32_t is_other = -(static_cast<int>(number != kNone) & static_cast<int>(number != first));
    other ^= (other ^ number) & is_other;
  }
};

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

Bounds4 place_edict(Edict& edict, Excerpts& excerpts) {
  // Moves stop a little short of what they hit, so boxes that are almost in contact must count as touching.
  const Bounds4 box = turned_bounds(edict).moved(lanes_of(edict.s.origin)).grown(splat(1));
  edict.absmin = axes_of(box.mins);
  edict.absmax = axes_of(box.maxs);
  edict.size = edict.maxs - edict.mins;
  edict.s.solid = packed_solid(edict);

  std::array<const Geometry::Leaf*, 128> room;
  const auto touched = excerpts.around(box).leaves_touching(box, room);
  FirstAndOther<0> areas;  // A door is in two.
  FirstAndOther<-1> clusters;
  for (const Geometry::Leaf* leaf : touched.leaves) {
    areas.note(leaf->area);
    clusters.note(leaf->cluster);
  }
  Placement& placement = edict.placement;
  placement.areanum = areas.first;
  placement.areanum2 = areas.other;
  const bool has_all = touched.leaves.size() < room.size();
  if (has_all && clusters.first >= 0 && clusters.other == -1) {
    placement.num_clusters = 1;
    placement.clusternums[0] = clusters.first;
  } else if (!has_all || !note_clusters(touched.leaves, placement)) {
    placement.num_clusters = -1;
    placement.headnode = touched.first_split;
  }
  return box;
}

bool is_in_sight(const Placement& place, const Map& map, ByteView areas, ByteView clusters) {
  // A door stands in two areas.
  if (!has_cluster(areas, place.areanum) && (place.areanum2 == 0 || !has_cluster(areas, place.areanum2)))
    return false;
  if (place.num_clusters < 0) return map.any_cluster_under(place.headnode, clusters);
  return std::ranges::any_of(
      std::span(place.clusternums).first(std::min(place.num_clusters, kMaxEntityClusters)),
      [&](int cluster) { return has_cluster(clusters, cluster); });
}

}  // namespace bulkhead
