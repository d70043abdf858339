#include "mods/arena/mapbuilder/geometry.h"

#include <algorithm>
#include <cmath>

namespace bulkhead::mapbuilder {
namespace {

// A rectangle on the plane that covers all of `box`.
Polygon spanning(const HalfSpace& plane, const Bounds& box) {
  const int w = major_axis(plane.normal), u = (w + 1) % 3, v = (w + 2) % 3;
  const auto corner = [&](const Vec3& for_u, const Vec3& for_v) {
    const Vec3 point = along(u, for_u[u]) + along(v, for_v[v]);
    return point + along(w, -plane.height(point) / plane.normal[w]);
  };
  Polygon polygon{corner(box.mins, box.mins), corner(box.mins, box.maxs), corner(box.maxs, box.maxs),
                  corner(box.maxs, box.mins)};
  if (plane.normal[w] < 0) std::reverse(polygon.begin(), polygon.end());
  return polygon;
}

Vec3 crossing(const Vec3& a, const Vec3& b, const HalfSpace& plane) {
  Vec3 point = a + (b - a) * (plane.height(a) / (plane.height(a) - plane.height(b)));
  if (plane.is_axial()) {
    const int axis = major_axis(plane.normal);
    point[axis] = plane.dist * plane.normal[axis];
  }
  return point;
}

}  // namespace

int major_axis(const Vec3& direction) {
  const float x = std::abs(direction[0]), y = std::abs(direction[1]), z = std::abs(direction[2]);
  if (z >= x && z >= y) return 2;
  return x >= y ? 0 : 1;
}

HalfSpace HalfSpace::through(const Vec3& point, const Vec3& direction) {
  const Vec3 normal = unit(direction);
  return {normal, dot(normal, point)};
}

bool HalfSpace::is_axial() const {
  return normal == along(0, normal[0]) || normal == along(1, normal[1]) || normal == along(2, normal[2]);
}

void extend(Bounds& box, const Bounds& other) {
  for (int axis = 0; axis < 3; ++axis) {
    box.mins[axis] = std::min(box.mins[axis], other.mins[axis]);
    box.maxs[axis] = std::max(box.maxs[axis], other.maxs[axis]);
  }
}

Position position(const Polygon& polygon, const HalfSpace& plane) {
  bool front = false, back = false;
  for (const Vec3& point : polygon) {
    const float height = plane.height(point);
    front |= height > kOnPlane;
    back |= height < -kOnPlane;
  }
  if (front) return back ? Position::kAcross : Position::kFront;
  return back ? Position::kBack : Position::kOn;
}

Vec3 centre(const Polygon& polygon) {
  Vec3 sum;
  for (const Vec3& point : polygon) sum = sum + (point - polygon[0]);
  return polygon[0] + sum * (1.0F / static_cast<float>(polygon.size()));
}

Bounds bounds(const Polygon& polygon) {
  Bounds box = kNoBounds;
  for (const Vec3& point : polygon) extend(box, {point, point});
  return box;
}

Polygon behind(const Polygon& polygon, const HalfSpace& plane) {
  const Position where = position(polygon, plane);
  if (where == Position::kFront) return {};
  if (where != Position::kAcross) return polygon;
  Polygon kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 &a = polygon[i], &b = polygon[(i + 1) % polygon.size()];
    const float from = plane.height(a), to = plane.height(b);
    if (from <= kOnPlane) kept.push_back(a);
    if (std::min(from, to) < -kOnPlane && std::max(from, to) > kOnPlane)
      kept.push_back(crossing(a, b, plane));
  }
  return kept;
}

Volume make_box(const Bounds& box, int texture) {
  Volume volume;
  for (int axis = 0; axis < 3; ++axis) {
    for (const HalfSpace& plane :
         {HalfSpace{along(axis, -1), -box.mins[axis]}, {along(axis), box.maxs[axis]}}) {
      volume.push_back({plane, texture, spanning(plane, box)});
    }
  }
  return volume;
}

Volume behind(const Volume& volume, const HalfSpace& plane, int texture) {
  const Polygon points = corners(volume);
  const Position where = position(points, plane);
  if (where == Position::kBack) return volume;
  if (where != Position::kAcross) return {};
  Volume kept;
  for (const Side& side : volume) {
    Polygon polygon = behind(side.polygon, plane);
    if (!polygon.empty()) kept.push_back({side.plane, side.texture, std::move(polygon)});
  }
  kept.push_back({plane, texture, inside(spanning(plane, bounds(points)), volume)});
  return kept;
}

Polygon inside(Polygon polygon, const Volume& volume) {
  for (const Side& side : volume) polygon = behind(polygon, side.plane);
  return polygon;
}

bool contains(const Volume& volume, const Vec3& point) {
  return std::all_of(volume.begin(), volume.end(),
                     [&](const Side& side) { return side.plane.height(point) <= kOnPlane / 16; });
}

Polygon corners(const Volume& volume) {
  Polygon points;
  for (const Side& side : volume) points.insert(points.end(), side.polygon.begin(), side.polygon.end());
  return points;
}

}  // namespace bulkhead::mapbuilder
