// Convex polygons and convex volumes, and how planes cut them.
#pragma once

#include <limits>
#include <vector>

#include "shared/math/bounds.h"

namespace bulkhead::mapbuilder {

// A point this near to a plane lies on it.
inline constexpr float kOnPlane = 0.02F;

// Divides, so that a vector along an axis comes out exact.
inline Vec3 unit(const Vec3& a) {
  const float size = length(a);
  return {a[0] / size, a[1] / size, a[2] / size};
}

constexpr Vec3 along(int axis, float size = 1) {
  Vec3 result;
  result[axis] = size;
  return result;
}

// The axis that `direction` is nearest to; Z wins a tie.
int major_axis(const Vec3& direction);

struct HalfSpace {
  Vec3 normal;
  float dist = 0;

  static HalfSpace through(const Vec3& point, const Vec3& direction);

  // Positive in front.
  float height(const Vec3& point) const { return dot(normal, point) - dist; }
  HalfSpace flipped() const { return {-normal, -dist}; }
  bool is_axial() const;
};

inline constexpr float kFar = std::numeric_limits<float>::max();

// Holds nothing, until it is extended.
inline constexpr Bounds kNoBounds{{kFar, kFar, kFar}, {-kFar, -kFar, -kFar}};

void extend(Bounds& box, const Bounds& other);

// They touch, or miss by no more than rounding explains.
constexpr bool meet(const Bounds& a, const Bounds& b) { return a.grown(kOnPlane).touches(b); }

// Clockwise, seen from the front. Empty when nothing is left of it.
using Polygon = std::vector<Vec3>;

enum class Position { kOn, kFront, kBack, kAcross };

Position position(const Polygon& polygon, const HalfSpace& plane);
Vec3 centre(const Polygon& polygon);
Bounds bounds(const Polygon& polygon);

// The part behind the plane. A polygon that lies on it is kept whole.
Polygon behind(const Polygon& polygon, const HalfSpace& plane);

struct Side {
  HalfSpace plane;  // Faces outwards.
  int texture = 0;
  Polygon polygon;
};

// Empty when nothing is left of it.
using Volume = std::vector<Side>;

// Its sides are in the order -X, +X, -Y, +Y, -Z, +Z.
Volume make_box(const Bounds& box, int texture = 0);

// The part behind the plane. The new side takes `texture`.
Volume behind(const Volume& volume, const HalfSpace& plane, int texture = 0);

Polygon inside(Polygon polygon, const Volume& volume);
Polygon corners(const Volume& volume);

// Rounding leaves no point between two volumes that share a side.
bool contains(const Volume& volume, const Vec3& point);

}  // namespace bulkhead::mapbuilder
