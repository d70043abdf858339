#include "mods/arena/mapbuilder/solids.h"

#include <cmath>

#include "shared/math/angles.h"

namespace bulkhead::mapbuilder {

// Subtracts from zero, so that no coordinate is printed as "-0".
Vec3 turned(Vec3 point, int quarters) {
  for (int i = 0; i < quarters % 4; ++i) point = {0 - point[1], point[0], point[2]};
  return point;
}

Bounds turned(const Bounds& box, int quarters) {
  return bounds({turned(box.mins, quarters), turned(box.maxs, quarters)});
}

Bounds step_of(Bounds box, int index, int count, bool is_room) {
  const Vec3 start = box.mins, size = box.maxs - box.mins;
  const auto part = [&](int axis, int steps) { return start[axis] + std::round(size[axis] * steps / count); };
  box.mins[0] = part(0, index);
  box.maxs[0] = part(0, index + 1);
  if (is_room) box.mins[2] = part(2, index);
  if (!is_room) box.maxs[2] = part(2, index + 1);
  return box;
}

Volume wedged(const Volume& volume, int rise, bool keeps_upper, int texture) {
  const Bounds box = turned(bounds(corners(volume)), 4 - rise % 4);
  const Vec3 size = box.maxs - box.mins;
  const auto slope = HalfSpace::through(turned(box.mins, rise), turned(Vec3{-size[2], 0, size[0]}, rise));
  return behind(volume, keeps_upper ? slope.flipped() : slope, texture);
}

Volume bevelled(Volume volume, const Bounds& box, float bevel, int texture) {
  for (int corner = 0; corner < 4; ++corner) {
    const Vec3 start = turned(box, 4 - corner).maxs - along(0, bevel);
    volume =
        behind(volume, HalfSpace::through(turned(start, corner), turned(Vec3{1, 1, 0}, corner)), texture);
  }
  return volume;
}

Volume rounded(Volume volume, int axis, int sides, int texture) {
  const Bounds box = bounds(corners(volume));
  const Vec3 half = (box.maxs - box.mins) * 0.5F, middle = box.mins + half;
  const int u = (axis + 1) % 3, v = (axis + 2) % 3;
  for (int side = 0; side < sides; ++side) {
    if (4 * side % sides == 0) continue;  // The box has that side already.
    const SinCos turn = SinCos::of(360.0F * side / sides);
    const Vec3 touch = middle + along(u, half[u] * turn.cos) + along(v, half[v] * turn.sin);
    volume =
        behind(volume, HalfSpace::through(touch, along(u, half[v] * turn.cos) + along(v, half[u] * turn.sin)),
               texture);
  }
  return volume;
}

std::vector<Volume> arched(const Volume& volume, int axis, int texture) {
  constexpr int kPieces = 8;
  constexpr float kCrown = 8;
  const Bounds box = bounds(corners(volume));
  const Vec3 size = box.maxs - box.mins;
  const auto joint = [&](int index) {
    const SinCos turn = SinCos::of(180.0F * index / kPieces);
    return box.mins + along(axis, std::round(size[axis] * (1 - turn.cos) / 2)) +
           along(2, std::round((size[2] - kCrown) * turn.sin));
  };
  std::vector<Volume> pieces;
  for (int i = 0; i < kPieces; ++i) {
    const Vec3 from = joint(i), to = joint(i + 1), run = to - from;
    const Volume slice = behind(behind(volume, HalfSpace::through(from, along(axis, -1)), texture),
                                HalfSpace::through(to, along(axis)), texture);
    if (!slice.empty())
      pieces.push_back(
          behind(slice, HalfSpace::through(from, along(axis, run[2]) - along(2, run[axis])), texture));
  }
  return pieces;
}

}  // namespace bulkhead::mapbuilder
