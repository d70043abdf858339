#include "shared/world/box_hull.h"

#include <cstdint>

#include "shared/abi/contents.h"

namespace bulkhead {
namespace {

constexpr NodeRef kOutside = -1;
constexpr NodeRef kInside = -2;

}  // namespace

// Nodes and sides both come in the order +x, -x, +y, -y, +z, -z.
BoxHull::BoxHull() {
  for (std::uint8_t axis = 0; axis < 3; ++axis) {
    Vec3 up;
    Vec3 down;
    up[axis] = 1;
    down[axis] = -1;
    const NodeRef lower = 2 * axis + 1;
    geometry_.nodes.push_back({up, 0, {kOutside, lower}, lower - 1, axis, {0, 0xff}});
    geometry_.nodes.push_back({up, 0, {axis < 2 ? lower + 1 : kInside, kOutside}, lower, axis, {0xff, 0}});
    geometry_.sides.push_back({make_plane(up, 0, axis), 0});
    geometry_.sides.push_back({make_plane(down, 0, 3 + axis), 0});
  }
  geometry_.leaves = {{}, {.contents = kContentsMonster, .brush_count = 1}};
  geometry_.leaf_brushes = {0};
  geometry_.brushes = {{{}, kContentsMonster, 0, 6}};
}

Hull BoxHull::around(const Bounds& box) {
  for (int axis = 0; axis < 3; ++axis) {
    geometry_.nodes[2 * axis].dist = box.maxs[axis];
    geometry_.nodes[2 * axis + 1].dist = box.mins[axis];
    geometry_.sides[2 * axis].plane.dist = box.maxs[axis];
    geometry_.sides[2 * axis + 1].plane.dist = -box.mins[axis];
  }
  geometry_.brushes[0].bounds = box;
  return {geometry_, 0};
}

}  // namespace bulkhead
