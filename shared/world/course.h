#pragma once

#include "shared/math/float4.h"

namespace bulkhead {

// A box's way along a line, for leaving out what it comes nowhere near.
//
// A brush changes a trace only if, before the impact so far, the box comes within 1/32 of a unit of all its
// sides at once. So one whose bounds stay a whole unit away need not be clipped.
class Course {
 public:
  Course(Float4 start, Float4 end, const Bounds4& box)
      : is_tame_(is_tame(absolute(start) + absolute(end) + absolute(box.mins) + absolute(box.maxs))),
        rear_(start + box.mins - 1),
        front_(start + box.maxs + 1) {
    const Float4 way = end - start;
    pace_ = 1 / (absolute(way) > kStill ? way : splat(kStill));
  }

  // `until` is a fraction of the way. The bounds may be infinite.
  bool may_meet(const Bounds4& bounds, float until) const {
    const Float4 to_mins = (bounds.mins - front_) * pace_, to_maxs = (bounds.maxs - rear_) * pace_;
    const Float4 enter = greater(lesser(to_mins, to_maxs), splat(0));
    const Float4 leave = lesser(greater(to_mins, to_maxs), splat(until));
    const Int4 apart =
        (enter > leave) | (enter > shuffled<1, 2, 0, 3>(leave)) | (enter > shuffled<2, 0, 1, 3>(leave));
    return !on_any_axis(apart) || !is_tame_;
  }

 private:
  static constexpr float kStill = 1e-6f;

  bool is_tame_;
  Float4 rear_, front_;
  Float4 pace_;  // Fractions of the way for each unit.
};

}  // namespace bulkhead
