#include "shared/world/geometry.h"
#include "shared/base/prefault.h"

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

struct LeafSearch {
  const Hull& hull;
  const Bounds4 box;
  std::span<const Geometry::Leaf*> room;
  std::size_t count = 0;
  NodeRef first_split = -1;

  void descend(NodeRef ref) {
    while (!is_leaf(ref)) {
      const Geometry::Node& node = hull.nodes[ref];
      const int sides = node.sides_reached_by(box);
      if (sides == 1 << Geometry::kFront) {
        ref = node.children[Geometry::kFront];
        continue;
      }
      if (sides != 1 << Geometry::kBack) {
        if (is_leaf(first_split)) first_split = node.number;
        descend(node.children[Geometry::kFront]);
        if (count == room.size()) return;
      }
      ref = node.children[Geometry::kBack];
    }
    if (count < room.size()) room[count++] = &hull.geometry.leaf(ref);
  }
};

}  // namespace

Plane make_plane(const Vec3& normal, float dist, std::uint8_t type) {
  const int signbits = (normal[0] < 0 ? 1 : 0) | (normal[1] < 0 ? 2 : 0) | (normal[2] < 0 ? 4 : 0);
  return {normal, dist, type, static_cast<std::uint8_t>(signbits), {}};
}

Geometry Geometry::of(const bsp::File& file) {
  Geometry made;
  reserve_to_fill(made.leaves, file.leaves.size());
  for (const auto& leaf : file.leaves) {
    made.leaves.push_back({leaf.contents, static_cast<std::int32_t>(leaf.cluster),
                           static_cast<std::int32_t>(leaf.area), leaf.brush_count > 0 ? leaf.first_brush : 0,
                           leaf.brush_count});
  }
  made.leaf_brushes = file.leaf_brushes;

  reserve_to_fill(made.nodes, file.nodes.size());
  for (const auto& stored : file.nodes) {
    const Plane plane = plane_of(file.planes[stored.plane]);
    const auto number = static_cast<NodeRef>(made.nodes.size());
    Node& node = made.nodes.emplace_back(Node{plane.normal, plane.dist, stored.children, number, plane.type});
    for (const int side : {kFront, kBack}) {
      if (is_leaf(node.children[side])) node.holds[side] = folded(made.leaf(node.children[side]).contents);
    }
  }

  reserve_to_fill(made.sides, file.brush_sides.size());
  for (const auto& side : file.brush_sides) {
    const std::uint32_t surface = side.texinfo == bsp::kNone<bsp::Qbsp> ? 0 : side.texinfo + 1;
    made.sides.push_back({plane_of(file.planes[side.plane]), surface});
  }

  reserve_to_fill(made.brushes, file.brushes.size());
  for (const bsp::Brush& stored : file.brushes) {
    Brush& brush = made.brushes.emplace_back();
    if (stored.side_count == 0) continue;  // It stays without contents, so that nothing hits it.
    brush = {{}, stored.contents, stored.first_side, stored.side_count};
    brush.bounds = bounds_of(made.sides_of(brush));
  }
  return made;
}

const Geometry::Leaf& Hull::leaf_at(const Vec3& point) const {
  NodeRef ref = root;
  while (!is_leaf(ref)) {
    const Geometry::Node& node = nodes[ref];
    const float along = node.is_axial() ? point[node.type] : dot(node.normal, point);
    ref = along < node.dist ? node.children[Geometry::kBack] : node.children[Geometry::kFront];
  }
  return geometry.leaf(ref);
}

Hull::Touched Hull::leaves_touching(const Bounds4& box, std::span<const Geometry::Leaf*> room) const {
  LeafSearch search{*this, box, room};
  search.descend(root);
  return {room.first(search.count), search.first_split};
}

}  // namespace bulkhead
