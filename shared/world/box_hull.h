#pragma once

#include "shared/math/bounds.h"
#include "shared/world/geometry.h"

namespace bulkhead {

// An entity's box as a hull: one brush of monster contents behind a chain of six nodes. A plain test of box
// against box would round differently from the clients, which predict with such a hull.
class BoxHull {
 public:
  BoxHull();

  // Valid until the next call.
  Hull around(const Bounds& box);

 private:
  Geometry geometry_;
};

}  // namespace bulkhead
