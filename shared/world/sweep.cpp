#include "shared/world/sweep.h"

#include <array>

#include "shared/world/brush_clip.h"
#include "shared/world/course.h"

namespace bulkhead {
namespace {

Impact test_position(const Hull& hull, const Sweep& sweep) {
  const Geometry& geometry = hull.geometry;
  const Bounds4 reach = sweep.box.moved(sweep.start).grown(splat(1));
  const BrushClip<false> clip(sweep);
  std::array<const Geometry::Leaf*, 1024> room;
  for (const Geometry::Leaf* leaf : hull.leaves_touching(reach, room).leaves) {
    if ((leaf->contents & sweep.mask) == 0) continue;
    for (const std::uint32_t number : geometry.brushes_in(*leaf)) {
      const Geometry::Brush& brush = geometry.brushes[number];
      if ((brush.contents & sweep.mask) != 0 && reach.touches(Bounds4::of(brush.bounds)) &&
          clip.starts_inside(geometry.sides_of(brush))) {
        return {.fraction = 0, .contents = brush.contents, .start_solid = true, .all_solid = true};
      }
    }
  }
  return {};
}

// A place on the line of the move, with its fraction of the way in the last lane.
using Waypoint = Float4;
constexpr int kFractionLane = 3;

inline Waypoint at_fraction(Float4 point, float fraction) {
  point[kFractionLane] = fraction;
  return point;
}

// A share that is NaN stays so.
inline Waypoint between(Waypoint from, Waypoint to, float share) {
  return from + (to - from) * lesser(splat(1), greater(splat(0), splat(share)));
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

// One move.
template <bool kIsPoint>
class Walk {
 public:
  Walk(const Hull& hull, const Sweep& sweep)
      : hull_(hull),
        sweep_(sweep),
        course_(sweep.start, sweep.end, sweep.box),
        extents_(sweep.extents()),
        folded_mask_(folded(sweep.mask)) {}

  Impact run() {
    descend(hull_.root, at_fraction(sweep_.start, 0), at_fraction(sweep_.end, 1));
    return impact_;
  }

 private:
  Approach approach_to(const Geometry::Node& node, const Waypoint& from, const Waypoint& to) const {
    if (node.is_axial())
      return {from[node.type] - node.dist, to[node.type] - node.dist, kIsPoint ? 0 : extents_[node.type]};
    const Float4 normal = lanes_at(node);
    return {sum_of_axes(normal * from) - node.dist, sum_of_axes(normal * to) - node.dist,
            kIsPoint ? 0 : sum_of_axes(absolute(extents_ * normal))};
  }

  // Visits the leaves along a stretch of the move, nearest first, until the rest lies beyond an impact.
  void descend(NodeRef ref, Waypoint from, Waypoint to) {
    const Geometry::Node* const nodes = hull_.nodes;
    while (!is_leaf(ref)) {
      const Geometry::Node& node = nodes[ref];
      const Approach approach = approach_to(node, from, to);
      if (approach.from >= approach.thickness && approach.to >= approach.thickness) {
        ref = node.children[Geometry::kFront];
      } else if (approach.from < -approach.thickness && approach.to < -approach.thickness) {
        ref = node.children[Geometry::kBack];
      } else {
        const Division division = divide(approach);
        const int near = division.near_child, far = 1 - near;
        if ((node.holds[near] & folded_mask_) != 0)
          descend(node.children[near], from, between(from, to, division.near_until));
        if ((node.holds[far] & folded_mask_) == 0) return;
        from = between(from, to, division.far_from);
        if (impact_.fraction <= from[kFractionLane]) return;
        ref = node.children[far];
      }
    }
    visit(hull_.geometry.leaf(ref));
  }

  // A brush that is in several leaves may be clipped in each. The repeats change nothing.
  void visit(const Geometry::Leaf& leaf) {
    if ((leaf.contents & sweep_.mask) == 0) return;
    const Geometry& geometry = hull_.geometry;
    for (const std::uint32_t number : geometry.brushes_in(leaf)) {
      const Geometry::Brush& brush = geometry.brushes[number];
      if ((brush.contents & sweep_.mask) == 0 || &brush == last_clipped_ ||
          !course_.may_meet(Bounds4::of(brush.bounds), impact_.fraction))
        continue;
      last_clipped_ = &brush;
      BrushClip<kIsPoint>(sweep_).clip(geometry.sides_of(brush), brush.contents, impact_);
      // Bots do trace from NaN. That is inside every brush and across every plane, so one brush has said all.
      if (impact_.all_solid && on_any_axis(is_nan(sweep_.start))) folded_mask_ = 0;
      if (impact_.fraction == 0) return;
    }
  }

  const Hull& hull_;
  const Sweep& sweep_;
  const Course course_;
  const Float4 extents_;
  std::uint8_t folded_mask_;
  const Geometry::Brush* last_clipped_ = nullptr;
  Impact impact_;
};

}  // namespace

Impact sweep_through(const Hull& hull, const Sweep& sweep) {
  if (!on_any_axis(sweep.start != sweep.end)) return test_position(hull, sweep);
  if (!on_any_axis((sweep.box.mins != 0) | (sweep.box.maxs != 0))) return Walk<true>(hull, sweep).run();
  return Walk<false>(hull, sweep).run();
}

}  // namespace bulkhead
