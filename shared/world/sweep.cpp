#include "shared/world/sweep.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace bulkhead {
namespace {

// A move stops this far short of a side, so that rounding does not leave the next one starting inside it.
constexpr float kGap = 1.0f / 32;

// A brush that is a whole unit beyond the box's path changes no result, and its sides need not be tested. One
// of its sides along the axes then has both ends of the move more than kGap in front of it, which clip()
// takes for a miss. Rounding cannot use up that margin within a million units of the origin.
Bounds reach_of(const Sweep& sweep) { return sweep.box.swept(sweep.start, sweep.end).grown(1); }

bool contains(std::span<const Geometry::Side> sides, const Sweep& sweep) {
  const Corners corners(sweep.box);
  return std::none_of(sides.begin(), sides.end(), [&](const Geometry::Side& side) {
    return dot(sweep.start, side.plane.normal) - corners.pushed_out(side.plane) > 0;
  });
}

Impact test_position(const Hull& hull, const Sweep& sweep) {
  const Geometry& geometry = hull.geometry;
  const Bounds reach = sweep.box.moved(sweep.start).grown(1);
  std::array<const Geometry::Leaf*, 1024> room;
  for (const Geometry::Leaf* leaf : geometry.leaves_touching(hull.root, reach, room).leaves) {
    if ((leaf->contents & sweep.mask) == 0) continue;
    for (const std::uint32_t number : geometry.brushes_in(*leaf)) {
      const Geometry::Brush& brush = geometry.brushes[number];
      if ((brush.contents & sweep.mask) != 0 && reach.touches(brush.bounds) &&
          contains(geometry.sides_of(brush), sweep)) {
        return {.fraction = 0, .contents = brush.contents, .start_solid = true, .all_solid = true};
      }
    }
  }
  return {};
}

// The walk through the tree takes the box to be as large on both sides of its point.
Vec3 extents_of(const Bounds& box) {
  const auto extent = [&](int axis) { return std::max(box.maxs[axis], -box.mins[axis]); };
  return {extent(0), extent(1), extent(2)};
}

// A place on the line of the move.
struct Waypoint {
  Vec3 point;
  float fraction;
};

inline Waypoint between(const Waypoint& from, const Waypoint& to, float share) {
  share = std::clamp(share, 0.0f, 1.0f);
  return {lerp(from.point, to.point, share), from.fraction + (to.fraction - from.fraction) * share};
}

// How far a stretch of the move starts and ends from a plane, and how far the box reaches across it.
struct Approach {
  float from, to, thickness;
};

// How a stretch divides at a plane. The two parts overlap by the box's thickness and kGap.
struct Division {
  int near_child = Geometry::kFront;
  float near_until = 1, far_from = 0;  // Shares of the stretch.
};

inline Division divide(const Approach& approach) {
  const auto [from, to, thickness] = approach;
  const float scale = 1 / (from - to);
  if (from < to)
    return {Geometry::kBack, (from - thickness + kGap) * scale, (from + thickness + kGap) * scale};
  if (from > to)
    return {Geometry::kFront, (from + thickness + kGap) * scale, (from - thickness - kGap) * scale};
  return {};
}

// One move. A point gets the same results as a box of no size would, with less arithmetic.
template <bool kIsPoint>
class Walk {
 public:
  Walk(const Geometry& geometry, const Sweep& sweep)
      : geometry_(geometry),
        sweep_(sweep),
        reach_(reach_of(sweep)),
        extents_(extents_of(sweep.box)),
        corners_(sweep.box) {}

  Impact run(NodeRef root) {
    descend(root, {sweep_.start, 0}, {sweep_.end, 1});
    return impact_;
  }

 private:
  Approach approach_to(const Geometry::Node& node, const Vec3& from, const Vec3& to) const {
    const Plane& plane = node.plane;
    if (node.is_axial()) {
      return {from[plane.type] - plane.dist, to[plane.type] - plane.dist,
              kIsPoint ? 0 : extents_[plane.type]};
    }
    const auto across = [&](int axis) { return std::abs(extents_[axis] * plane.normal[axis]); };
    return {dot(plane.normal, from) - plane.dist, dot(plane.normal, to) - plane.dist,
            kIsPoint ? 0 : across(0) + across(1) + across(2)};
  }

  bool is_harmless(NodeRef ref) const {
    return is_leaf(ref) && (geometry_.leaf(ref).contents & sweep_.mask) == 0;
  }

  // Visits the leaves along a stretch of the move, nearest first, until the rest lies beyond an impact.
  void descend(NodeRef ref, Waypoint from, const Waypoint& to) {
    while (!is_leaf(ref)) {
      const Geometry::Node& node = geometry_.nodes[ref];
      const Approach approach = approach_to(node, from.point, to.point);
      if (approach.from >= approach.thickness && approach.to >= approach.thickness) {
        ref = node.children[Geometry::kFront];
      } else if (approach.from < -approach.thickness && approach.to < -approach.thickness) {
        ref = node.children[Geometry::kBack];
      } else {
        const Division division = divide(approach);
        const NodeRef near = node.children[division.near_child];
        ref = node.children[1 - division.near_child];
        if (!is_harmless(near)) descend(near, from, between(from, to, division.near_until));
        if (is_harmless(ref)) return;
        from = between(from, to, division.far_from);
        if (impact_.fraction <= from.fraction) return;
      }
    }
    visit(geometry_.leaf(ref));
  }

  // A brush that is in several leaves is clipped in each. The repeats change nothing.
  void visit(const Geometry::Leaf& leaf) {
    if ((leaf.contents & sweep_.mask) == 0) return;
    for (const std::uint32_t number : geometry_.brushes_in(leaf)) {
      const Geometry::Brush& brush = geometry_.brushes[number];
      if ((brush.contents & sweep_.mask) == 0 || !reach_.touches(brush.bounds)) continue;
      clip(brush);
      if (impact_.fraction == 0) return;
    }
  }

  // Each side is pushed out by the box, which leaves a point moving through a larger brush. The point is
  // inside from the last side that it enters until the first that it leaves.
  void clip(const Geometry::Brush& brush) {
    float enter = -1;
    float leave = 1;
    const Geometry::Side* entered = nullptr;
    bool starts_outside = false;
    bool ends_outside = false;
    for (const Geometry::Side& side : geometry_.sides_of(brush)) {
      const Plane& plane = side.plane;
      const float dist = kIsPoint ? plane.dist : corners_.pushed_out(plane);
      const float start = dot(sweep_.start, plane.normal) - dist;
      const float end = dot(sweep_.end, plane.normal) - dist;
      if (start > 0) {
        if (end >= start || end >= kGap) return;  // It moves away, or would enter at 1 or later.
        starts_outside = true;
        if (const float at = (start - kGap) / (start - end); at > enter) {
          enter = at;
          entered = &side;
        }
      } else if (end > 0) {
        ends_outside = true;
        leave = std::min(leave, (start + kGap) / (start - end));
      }
    }

    if (!starts_outside) {
      impact_.start_solid = true;
      impact_.all_solid |= !ends_outside;
    } else if (entered != nullptr && enter < leave && enter < impact_.fraction) {
      impact_.fraction = std::max(enter, 0.0f);
      impact_.side = entered;
      impact_.contents = brush.contents;
    }
  }

  const Geometry& geometry_;
  const Sweep& sweep_;
  const Bounds reach_;
  const Vec3 extents_;
  const Corners corners_;
  Impact impact_;
};

}  // namespace

Impact sweep_through(const Hull& hull, const Sweep& sweep) {
  if (sweep.start == sweep.end) return test_position(hull, sweep);
  if (sweep.box.mins == Vec3{} && sweep.box.maxs == Vec3{})
    return Walk<true>(hull.geometry, sweep).run(hull.root);
  return Walk<false>(hull.geometry, sweep).run(hull.root);
}

}  // namespace bulkhead
