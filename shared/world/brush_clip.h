// A box against one brush, four sides at a time.
//
// Each side is pushed out by the box, which leaves a point moving through a larger brush. The point is inside
// from the last side that it enters until the first that it leaves.
#pragma once

#include <algorithm>
#include <span>

#include "shared/world/sweep.h"

namespace bulkhead {

// A move stops this far short of a side, so that rounding does not leave the next one starting inside it.
inline constexpr float kGap = 1.0f / 32;

// A point gets the same results as a box of no size would, with less arithmetic.
template <bool kIsPoint>
class BrushClip {
 public:
  using Sides = std::span<const Geometry::Side>;

  explicit BrushClip(const Sweep& sweep) : sweep_(sweep) {}

  bool starts_inside(Sides sides) const {
    for (std::size_t first = 0; first < sides.size(); first += 4) {
      const Planes planes = pushed_out(sides, first);
      if (bits_of(planes.height_of(sweep_.start) > 0) != 0) return false;
    }
    return true;
  }

  void clip(Sides sides, std::int32_t contents, Impact& impact) const {
    Float4 enter = splat(-1), leave = splat(1);
    Int4 entered{}, starts_outside{}, ends_outside{};
    for (std::size_t first = 0; first < sides.size(); first += 4) {
      const Planes planes = pushed_out(sides, first);
      const Float4 start = planes.height_of(sweep_.start), end = planes.height_of(sweep_.end);
      const Int4 outside = start > 0;
      // It moves away, or would enter at 1 or later.
      if (bits_of(outside & ((end >= start) | (end >= kGap))) != 0) return;
      const Int4 leaves = ~outside & (end > 0);
      const Float4 at = (start + (outside ? splat(-kGap) : splat(kGap))) / (start - end);
      const Int4 is_later = outside & (at > enter);
      enter = is_later ? at : enter;
      entered = is_later ? Int4{0, 1, 2, 3} + static_cast<std::int32_t>(first) : entered;
      leave = (leaves & (at < leave)) ? at : leave;
      starts_outside |= outside;
      ends_outside |= leaves;
    }

    if (bits_of(starts_outside) == 0) {
      impact.start_solid = true;
      impact.all_solid |= bits_of(ends_outside) == 0;
      return;
    }
    const float last_entry = greatest_lane(enter);
    if (!(last_entry > -1 && last_entry < least_lane(leave) && last_entry < impact.fraction)) return;
    // Of sides that are entered at once, the first counts.
    const Int4 tied = enter == last_entry ? entered : Int4{} + static_cast<std::int32_t>(sides.size());
    impact.side = &sides[std::min({tied[0], tied[1], tied[2], tied[3]})];
    impact.fraction = std::max(last_entry, 0.0f);
    impact.contents = contents;
  }

 private:
  struct Planes {
    Float4 x, y, z, dist;

    Float4 height_of(Float4 point) const {
      return shuffled<0, 0, 0, 0>(point) * x + shuffled<1, 1, 1, 1>(point) * y +
             shuffled<2, 2, 2, 2>(point) * z - dist;
    }
  };

  // Past the last side, that one is repeated, which changes nothing.
  Planes pushed_out(Sides sides, std::size_t first) const {
    const auto row = [&](std::size_t i) { return lanes_at(sides[std::min(first + i, sides.size() - 1)]); };
    Planes planes{row(0), row(1), row(2), row(3)};
    _MM_TRANSPOSE4_PS(planes.x, planes.y, planes.z, planes.dist);
    if (kIsPoint) return planes;
    const auto rearmost = [&](Float4 normal, int axis) {
      return (normal < 0 ? splat(sweep_.box.maxs[axis]) : splat(sweep_.box.mins[axis])) * normal;
    };
    planes.dist -= rearmost(planes.x, 0) + rearmost(planes.y, 1) + rearmost(planes.z, 2);
    return planes;
  }

  const Sweep& sweep_;
};

}  // namespace bulkhead
