#include "shared/world/geometry.h"

#include <algorithm>
#include <limits>

namespace bulkhead {
namespace {

Plane plane_of(const bsp::Plane& plane) {
  return make_plane(plane.normal, plane.dist, static_cast<std::uint8_t>(plane.type));
}

// The planes that bound a brush along the axes, by what they are used for: leaving the brush out of a trace.
// Compilers give every brush all six.
Bounds bounds_of(std::span<const Geometry::Side> sides) {
  constexpr std::size_t kSidesSearched = 64;  // They come first; and brushes can share one very long run.
  Bounds bounds = Bounds{}.grown(std::numeric_limits<float>::infinity());
  for (const Geometry::Side& side : sides.first(std::min(sides.size(), kSidesSearched))) {
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 along;
      along[axis] = 1;
      if (side.plane.normal == along) bounds.maxs[axis] = side.plane.dist;
      if (side.plane.normal == -along) bounds.mins[axis] = -side.plane.dist;
    }
  }
  return bounds;
}

enum class Straddle { kFront, kBack, kBoth };

Straddle classify(const Bounds& box, const Corners& corners, const Geometry::Node& node) {
  const Plane& plane = node.plane;
  if (node.is_axial()) {
    if (plane.dist <= box.mins[plane.type]) return Straddle::kFront;
    return plane.dist >= box.maxs[plane.type] ? Straddle::kBack : Straddle::kBoth;
  }
  const bool in_front = dot(plane.normal, corners.foremost(plane)) >= plane.dist;
  const bool behind = dot(plane.normal, corners.rearmost(plane)) < plane.dist;
  if (in_front == behind) return Straddle::kBoth;
  return in_front ? Straddle::kFront : Straddle::kBack;
}

struct LeafSearch {
  const Geometry& geometry;
  const Bounds box;
  std::span<const Geometry::Leaf*> room;
  const Corners corners{box};
  std::size_t count = 0;
  NodeRef first_split = -1;

  void descend(NodeRef ref) {
    while (!is_leaf(ref)) {
      const Geometry::Node& node = geometry.nodes[ref];
      const Straddle straddle = classify(box, corners, node);
      if (straddle == Straddle::kFront) {
        ref = node.children[Geometry::kFront];
        continue;
      }
      if (straddle == Straddle::kBoth) {
        if (is_leaf(first_split)) first_split = ref;
        descend(node.children[Geometry::kFront]);
        if (count == room.size()) return;
      }
      ref = node.children[Geometry::kBack];
    }
    if (count < room.size()) room[count++] = &geometry.leaf(ref);
  }
};

}  // namespace

Plane make_plane(const Vec3& normal, float dist, std::uint8_t type) {
  const int signbits = (normal[0] < 0 ? 1 : 0) | (normal[1] < 0 ? 2 : 0) | (normal[2] < 0 ? 4 : 0);
  return {normal, dist, type, static_cast<std::uint8_t>(signbits), {}};
}

Geometry Geometry::of(const bsp::File& file) {
  Geometry made;
  made.nodes.reserve(file.nodes.size());
  for (const auto& node : file.nodes)
    made.nodes.push_back({plane_of(file.planes[node.plane]), node.children});

  made.leaves.reserve(file.leaves.size());
  for (const auto& leaf : file.leaves) {
    made.leaves.push_back({leaf.contents, static_cast<std::int32_t>(leaf.cluster),
                           static_cast<std::int32_t>(leaf.area), leaf.brush_count > 0 ? leaf.first_brush : 0,
                           leaf.brush_count});
  }
  made.leaf_brushes = file.leaf_brushes;

  made.sides.reserve(file.brush_sides.size());
  for (const auto& side : file.brush_sides) {
    const std::uint32_t surface = side.texinfo == bsp::kNone<bsp::Qbsp> ? 0 : side.texinfo + 1;
    made.sides.push_back({plane_of(file.planes[side.plane]), surface});
  }

  made.brushes.reserve(file.brushes.size());
  for (const bsp::Brush& stored : file.brushes) {
    Brush& brush = made.brushes.emplace_back();
    if (stored.side_count == 0) continue;  // It stays without contents, so that nothing hits it.
    brush = {{}, stored.contents, stored.first_side, stored.side_count};
    brush.bounds = bounds_of(made.sides_of(brush));
  }
  return made;
}

const Geometry::Leaf& Geometry::leaf_at(NodeRef root, const Vec3& point) const {
  NodeRef ref = root;
  while (!is_leaf(ref)) {
    const Node& node = nodes[ref];
    const Plane& plane = node.plane;
    const float along = node.is_axial() ? point[plane.type] : dot(plane.normal, point);
    ref = along < plane.dist ? node.children[kBack] : node.children[kFront];
  }
  return leaf(ref);
}

Geometry::Touched Geometry::leaves_touching(NodeRef root, const Bounds& box,
                                            std::span<const Leaf*> room) const {
  LeafSearch search{*this, box, room};
  search.descend(root);
  return {room.first(search.count), search.first_split};
}

}  // namespace bulkhead
