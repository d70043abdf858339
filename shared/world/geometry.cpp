#include "shared/world/geometry.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "shared/base/prefault.h"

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
    const Vec3& normal = side.plane.normal;
    const int axis = (normal[0] == 0 ? 1 : 0) + (normal[0] == 0 && normal[1] == 0 ? 1 : 0);
    if (std::abs(normal[axis]) != 1 || normal[(axis + 1) % 3] != 0 || normal[(axis + 2) % 3] != 0) continue;
    (normal[axis] > 0 ? bounds.maxs : bounds.mins)[axis] = side.plane.dist * normal[axis];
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

Geometry Geometry::trees_of(const bsp::File& file) {
  Geometry made;
  reserve_to_fill(made.leaves, file.leaves.size());
  for (const auto& leaf : file.leaves) {
    made.leaves.push_back(
        {leaf.contents, static_cast<std::int32_t>(leaf.cluster), static_cast<std::int32_t>(leaf.area)});
  }

  reserve_to_fill(made.nodes, file.nodes.size());
  for (const auto& stored : file.nodes) {
    const Plane plane = plane_of(file.planes[stored.plane]);
    const auto number = static_cast<NodeRef>(made.nodes.size());
    Node& node = made.nodes.emplace_back(Node{plane.normal, plane.dist, stored.children, number, plane.type});
    for (const int side : {kFront, kBack}) {
      if (is_leaf(node.children[side])) node.holds[side] = folded(made.leaf(node.children[side]).contents);
    }
  }
  return made;
}

void Geometry::add_brushes(const bsp::File& file) {
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    leaves[i].brush_count = file.leaves[i].brush_count;
    if (leaves[i].brush_count > 0) leaves[i].first_brush = file.leaves[i].first_brush;
  }
  leaf_brushes = file.leaf_brushes;

  reserve_to_fill(sides, file.brush_sides.size());
  for (const auto& side : file.brush_sides) {
    const std::uint32_t surface = side.texinfo == bsp::kNone<bsp::Qbsp> ? 0 : side.texinfo + 1;
    sides.push_back({plane_of(file.planes[side.plane]), surface});
  }

  reserve_to_fill(brushes, file.brushes.size());
  for (const bsp::Brush& stored : file.brushes) {
    Brush& brush = brushes.emplace_back();
    if (stored.side_count == 0) continue;  // It stays without contents, so that nothing hits it.
    brush = {{}, stored.contents, stored.first_side, stored.side_count};
    brush.bounds = bounds_of(sides_of(brush));
  }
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
