// Moves a box along a line through one hull, and finds the first brush that it meets.
//
// Clients repeat these sums to predict their own moves, so the results are the real engines' to the last bit.
// That fixes the order of the arithmetic and the order in which brushes are met.
#pragma once

#include <cstdint>

#include "shared/world/geometry.h"

namespace bulkhead {

struct Sweep {
  Float4 start, end;  // If they are equal, the question is only whether the box is inside a brush.
  Bounds4 box;        // Around the moving point.
  int mask;           // The contents that stop it.

  // The walk through a tree takes the box to be as large on both sides of its point.
  Float4 extents() const { return box.maxs < -box.mins ? -box.mins : box.maxs; }
  // All of a tree that it can depend on.
  Bounds4 scope() const {
    // The last term keeps a NaN.
    const Float4 reach = greater(absolute(box.mins), absolute(box.maxs)) + 1 + box.mins * 0;
    return Bounds4{-reach, reach}.swept(start, end);
  }
};

struct Impact {
  float fraction = 1;                    // Of the way from start to end.
  const Geometry::Side* side = nullptr;  // The one that stopped the box, if any did.
  std::int32_t contents = 0;
  bool start_solid = false;  // It starts inside a brush, which it is free to leave.
  bool all_solid = false;    // It ends inside that brush too.
};

Impact sweep_through(const Hull& hull, const Sweep& sweep);

}  // namespace bulkhead
