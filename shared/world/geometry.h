// Solid space: convex brushes, sorted into the leaves of trees that split space by planes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "shared/abi/physics.h"
#include "shared/formats/bsp_file.h"
#include "shared/math/float4.h"

namespace bulkhead {

// A node's number, or -1 - N for leaf N. Mods see these, as an edict's `headnode`.
using NodeRef = std::int32_t;
constexpr bool is_leaf(NodeRef ref) { return ref < 0; }

// Planes are copied into the nodes and sides that use them, which saves a cache miss at every step.
struct Geometry {
  static constexpr int kFront = 0;
  static constexpr int kBack = 1;

  struct alignas(32) Node {
    Vec3 normal;
    float dist;
    std::array<NodeRef, 2> children;
    NodeRef number;  // Its own. A copy of it keeps that.
    std::uint8_t type;
    // For each child, at least the folded contents of every leaf under it.
    std::array<std::uint8_t, 2> holds{0xff, 0xff};

    bool is_axial() const { return type < 3; }
    // Bit kFront is set if some of the box is in front of it, and bit kBack if some is behind.
    int sides_reached_by(const Bounds4& box) const;
  };

  struct Leaf {
    std::int32_t contents = 0;
    std::int32_t cluster = -1;
    std::int32_t area = 0;
    std::uint32_t first_brush = 0, brush_count = 0;  // In leaf_brushes.
  };

  struct Brush {
    Bounds bounds;  // From its sides along the axes; infinite where it has none.
    std::int32_t contents;
    std::uint32_t first_side, side_count;
  };

  struct Side {
    Plane plane;            // Faces outwards.
    std::uint32_t surface;  // In Map::surfaces().
  };

  // Nothing may walk the result unless survey_trees has passed the file. Its leaves hold no brushes yet.
  static Geometry trees_of(const bsp::File& file);
  void add_brushes(const bsp::File& file);

  const Leaf& leaf(NodeRef ref) const { return leaves[-1 - ref]; }

  std::span<const std::uint32_t> brushes_in(const Leaf& holder) const {
    return {leaf_brushes.data() + holder.first_brush, holder.brush_count};
  }

  std::span<const Side> sides_of(const Brush& brush) const {
    return {sides.data() + brush.first_side, brush.side_count};
  }

  std::vector<Node> nodes;
  std::vector<Leaf> leaves;
  std::vector<std::uint32_t> leaf_brushes;
  std::vector<Brush> brushes;
  std::vector<Side> sides;
};

// Contents or a mask, in a byte. Two that have a bit in common still have.
constexpr std::uint8_t folded(std::int32_t contents) {
  return static_cast<std::uint8_t>(contents | contents >> 8 | contents >> 16 | contents >> 24);
}

inline int Geometry::Node::sides_reached_by(const Bounds4& box) const {
  constexpr int kInFront = 1 << kFront, kBehind = 1 << kBack;
  if (is_axial()) {
    if (dist <= box.mins[type]) return kInFront;
    return dist >= box.maxs[type] ? kBehind : kInFront | kBehind;
  }
  const Float4 way = lanes_at(*this);
  const Int4 points_down = way < 0;
  const bool in_front = sum_of_axes(way * (points_down ? box.mins : box.maxs)) >= dist;
  const bool behind = sum_of_axes(way * (points_down ? box.maxs : box.mins)) < dist;
  if (in_front == behind) return kInFront | kBehind;
  return in_front ? kInFront : kBehind;
}

// One tree over a geometry's leaves: the world, an excerpt of that, an inline model, or an entity's box.
struct Hull {
  // The leaves that a box touches, the front of each plane before its back.
  struct Touched {
    std::span<const Geometry::Leaf*> leaves;
    NodeRef first_split = -1;  // The highest node that has some of the box on each side.
  };

  // A point on a plane is in front of it.
  const Geometry::Leaf& leaf_at(const Vec3& point) const;

  // Stops when `room` is full.
  Touched leaves_touching(const Bounds4& box, std::span<const Geometry::Leaf*> room) const;

  const Geometry& geometry;
  NodeRef root;
  const Geometry::Node* nodes = geometry.nodes.data();
};

// Bit N of a plane's `signbits` is set if its normal points down axis N.
Plane make_plane(const Vec3& normal, float dist, std::uint8_t type);

}  // namespace bulkhead
