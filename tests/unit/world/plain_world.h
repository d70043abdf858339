// Collision as plainly as it can be written: the whole tree, every brush of a leaf, one side at a time, and
// every entity. The real one must agree with it to the bit.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "shared/abi/contents.h"
#include "shared/world/box_hull.h"
#include "shared/world/sweep.h"

namespace bulkhead::testing {

inline Vec3 rearmost_corner(const Bounds& box, const Vec3& normal) {
  const auto part = [&](int axis) { return normal[axis] < 0 ? box.maxs[axis] : box.mins[axis]; };
  return {part(0), part(1), part(2)};
}

inline void list_leaves(const Geometry& geometry, NodeRef ref, const Bounds& box,
                        std::vector<const Geometry::Leaf*>& found) {
  if (is_leaf(ref)) return found.push_back(&geometry.leaf(ref));
  const Geometry::Node& node = geometry.nodes[ref];
  bool in_front = dot(node.normal, rearmost_corner({box.maxs, box.mins}, node.normal)) >= node.dist;
  bool behind = dot(node.normal, rearmost_corner(box, node.normal)) < node.dist;
  if (node.is_axial()) {
    behind = !(node.dist <= box.mins[node.type]);
    in_front = !behind || !(node.dist >= box.maxs[node.type]);
  }
  if (in_front || !behind) list_leaves(geometry, node.children[Geometry::kFront], box, found);
  if (behind || !in_front) list_leaves(geometry, node.children[Geometry::kBack], box, found);
}

class PlainSweep {
 public:
  PlainSweep(const Hull& hull, const Vec3& start, const Vec3& end, const Bounds& box, int mask)
      : geometry_(hull.geometry), start_(start), end_(end), box_(box), mask_(mask) {
    start == end ? stand(hull.root) : walk(hull.root, start, end, 0, 1);
  }

  Impact impact;

 private:
  static constexpr float kShortOfSide = 1.0f / 32;

  float height(const Vec3& point, const Plane& plane) const {
    return dot(point, plane.normal) - (plane.dist - dot(rearmost_corner(box_, plane.normal), plane.normal));
  }

  std::vector<const Geometry::Brush*> brushes_in(const Geometry::Leaf& leaf) const {
    std::vector<const Geometry::Brush*> brushes;
    for (const std::uint32_t number : geometry_.brushes_in(leaf)) {
      if ((leaf.contents & mask_) != 0 && (geometry_.brushes[number].contents & mask_) != 0)
        brushes.push_back(&geometry_.brushes[number]);
    }
    return brushes;
  }

  void stand(NodeRef root) {
    std::vector<const Geometry::Leaf*> leaves;
    list_leaves(geometry_, root, box_.moved(start_).grown(1), leaves);
    for (const Geometry::Leaf* leaf : leaves) {
      for (const Geometry::Brush* brush : brushes_in(*leaf)) {
        if (std::ranges::any_of(geometry_.sides_of(*brush),
                                [&](const auto& side) { return height(start_, side.plane) > 0; }))
          continue;
        impact = {.fraction = 0, .contents = brush->contents, .start_solid = true, .all_solid = true};
        return;
      }
    }
  }

  void walk(NodeRef ref, const Vec3& from, const Vec3& to, float from_fraction, float to_fraction) {
    if (impact.fraction <= from_fraction) return;
    if (is_leaf(ref)) {
      for (const Geometry::Brush* brush : brushes_in(geometry_.leaf(ref))) {
        if (impact.fraction != 0) clip(*brush);
      }
      return;
    }
    const Geometry::Node& node = geometry_.nodes[ref];
    const auto extent = [&](int axis) { return std::max(box_.maxs[axis], -box_.mins[axis]); };
    const auto across = [&](int axis) { return std::abs(extent(axis) * node.normal[axis]); };
    const auto above = [&](const Vec3& at) {
      return (node.is_axial() ? at[node.type] : dot(node.normal, at)) - node.dist;
    };
    const float reach = node.is_axial() ? extent(node.type) : across(0) + across(1) + across(2);
    const float a = above(from), b = above(to);
    if (a >= reach && b >= reach)
      return walk(node.children[Geometry::kFront], from, to, from_fraction, to_fraction);
    if (a < -reach && b < -reach)
      return walk(node.children[Geometry::kBack], from, to, from_fraction, to_fraction);

    const auto share = [&](float height) { return std::clamp(height * (1 / (a - b)), 0.0f, 1.0f); };
    const auto fraction = [&](float part) { return from_fraction + (to_fraction - from_fraction) * part; };
    float near_until = 1, far_from = 0;
    if (a < b) {
      near_until = share(a - reach + kShortOfSide);
      far_from = share(a + reach + kShortOfSide);
    } else if (a > b) {
      near_until = share(a + reach + kShortOfSide);
      far_from = share(a - reach - kShortOfSide);
    }
    walk(node.children[a < b ? 1 : 0], from, lerp(from, to, near_until), from_fraction, fraction(near_until));
    walk(node.children[a < b ? 0 : 1], lerp(from, to, far_from), to, fraction(far_from), to_fraction);
  }

  void clip(const Geometry::Brush& brush) {
    float enter = -1, leave = 1;
    const Geometry::Side* entered = nullptr;
    bool starts_outside = false, ends_outside = false;
    for (const Geometry::Side& side : geometry_.sides_of(brush)) {
      const float a = height(start_, side.plane), b = height(end_, side.plane);
      if (a > 0 && b >= a) return;
      starts_outside |= a > 0;
      ends_outside |= b > 0;
      if (a > 0 && (a - kShortOfSide) / (a - b) > enter) {
        enter = (a - kShortOfSide) / (a - b);
        entered = &side;
      } else if (a <= 0 && b > 0) {
        leave = std::min(leave, (a + kShortOfSide) / (a - b));
      }
    }
    if (!starts_outside) {
      impact.start_solid = true;
      impact.all_solid |= !ends_outside;
    } else if (entered != nullptr && enter < leave && enter < impact.fraction) {
      impact.fraction = std::max(enter, 0.0f);
      impact.side = entered;
      impact.contents = brush.contents;
    }
  }

  const Geometry& geometry_;
  Vec3 start_, end_;
  Bounds box_;
  int mask_;
};

// The order of BoxEdicts, for entities that were linked in this order and are where they were then.
inline void list_edicts(const Bounds& cell, int levels, const Bounds& box, const std::vector<Edict*>& inside,
                        std::vector<Edict*>& found) {
  const int axis = cell.maxs[0] - cell.mins[0] > cell.maxs[1] - cell.mins[1] ? 0 : 1;
  const float middle = (cell.maxs[axis] + cell.mins[axis]) / 2;
  std::vector<Edict*> above, below;
  for (Edict* edict : inside) {
    if (levels > 0 && edict->absmin[axis] > middle) {
      above.push_back(edict);
    } else if (levels > 0 && edict->absmax[axis] < middle) {
      below.push_back(edict);
    } else if (box.touches(edict->absmin, edict->absmax)) {
      found.push_back(edict);
    }
  }
  if (levels == 0) return;
  Bounds upper = cell, lower = cell;
  upper.mins[axis] = lower.maxs[axis] = middle;
  list_edicts(upper, levels - 1, box, above, found);
  list_edicts(lower, levels - 1, box, below, found);
}

}  // namespace bulkhead::testing
