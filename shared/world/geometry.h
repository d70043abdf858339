// Solid space: convex brushes, sorted into the leaves of trees that split space by planes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "shared/abi/physics.h"
#include "shared/formats/bsp_file.h"
#include "shared/math/bounds.h"

namespace bulkhead {

// A node's number, or -1 - N for leaf N. Mods see these, as an edict's `headnode`.
using NodeRef = std::int32_t;
constexpr bool is_leaf(NodeRef ref) { return ref < 0; }

// Planes are copied into the nodes and sides that use them, which saves a cache miss at every step.
struct Geometry {
  static constexpr int kFront = 0;
  static constexpr int kBack = 1;

  struct alignas(32) Node {
    Plane plane;
    std::array<NodeRef, 2> children;

    bool is_axial() const { return plane.type < 3; }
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

  // The leaves that a box touches, the front of each plane before its back.
  struct Touched {
    std::span<const Leaf*> leaves;
    NodeRef first_split = -1;  // The highest node that has some of the box on each side.
  };

  // Nothing may walk the result until survey_trees has passed it.
  static Geometry of(const bsp::File& file);

  const Leaf& leaf(NodeRef ref) const { return leaves[-1 - ref]; }

  std::span<const std::uint32_t> brushes_in(const Leaf& holder) const {
    return {leaf_brushes.data() + holder.first_brush, holder.brush_count};
  }

  std::span<const Side> sides_of(const Brush& brush) const {
    return {sides.data() + brush.first_side, brush.side_count};
  }

  // A point on a plane is in front of it.
  const Leaf& leaf_at(NodeRef root, const Vec3& point) const;

  // Stops when `room` is full.
  Touched leaves_touching(NodeRef root, const Bounds& box, std::span<const Leaf*> room) const;

  std::vector<Node> nodes;
  std::vector<Leaf> leaves;
  std::vector<std::uint32_t> leaf_brushes;
  std::vector<Brush> brushes;
  std::vector<Side> sides;
};

// One tree of a geometry: the world, an inline model, or an entity's box.
struct Hull {
  const Geometry& geometry;
  NodeRef root;
};

// Bit N of a plane's `signbits` is set if its normal points down axis N.
Plane make_plane(const Vec3& normal, float dist, std::uint8_t type);

// A box's corners, sorted by the planes that they face.
class Corners {
 public:
  explicit constexpr Corners(const Bounds& box) : Corners(box.mins, box.maxs) {}

  // The one that lies farthest behind a plane, or in front of it.
  constexpr const Vec3& rearmost(const Plane& plane) const { return by_signbits_[plane.signbits]; }
  constexpr const Vec3& foremost(const Plane& plane) const { return by_signbits_[plane.signbits ^ 7]; }

  // Where a plane would have to be to meet the box's origin just as it meets the box.
  constexpr float pushed_out(const Plane& plane) const {
    return plane.dist - dot(rearmost(plane), plane.normal);
  }

 private:
  constexpr Corners(const Vec3& low, const Vec3& high)
      : by_signbits_{low,
                     {high[0], low[1], low[2]},
                     {low[0], high[1], low[2]},
                     {high[0], high[1], low[2]},
                     {low[0], low[1], high[2]},
                     {high[0], low[1], high[2]},
                     {low[0], high[1], high[2]},
                     high} {}

  Vec3 by_signbits_[8];
};

}  // namespace bulkhead
