#pragma once

#include <array>
#include <optional>

#include "renderer/api/scene.h"
#include "shared/math/angles.h"
#include "shared/math/bounds.h"

namespace bulkhead::render {

using Matrix = std::array<float, 16>;  // Column by column.

// Where something stands, and how it is turned.
struct Stance {
  Vec3 origin;
  Basis basis = Basis::of({}, {}, {});

  Vec3 to_local(const Vec3& point) const { return basis.to_local(point - origin); }
  Vec3 to_world(const Vec3& point) const {
    return origin + basis.forward * point[0] - basis.right * point[1] + basis.up * point[2];
  }
  // The least box along the world's axes that holds it.
  Bounds to_world(const Bounds& box) const;
};

// How an entity is seen, where that differs from the rest of the scene.
struct Lens {
  bool for_weapon = false;
  bool mirrored = false;
};

// A scene's point of view. It sees to any distance.
class Camera {
 public:
  // A bit for each of the four sides of the view.
  using Sides = unsigned;
  static constexpr Sides kAllSides = 0b1111;

  explicit Camera(const Scene& scene);

  const Vec3& eye() const { return stance_.origin; }
  const Basis& basis() const { return stance_.basis; }

  // Those of `sides` that cut the box, which are all that what lies in it need be tested against; or none if
  // it is out of view.
  std::optional<Sides> sides_cutting(const Bounds& box, Sides sides) const;
  bool sees(const Bounds& box) const { return sides_cutting(box, kAllSides).has_value(); }

  // From a thing's own space to OpenGL's clip space.
  Matrix clip_from(const Stance& thing, Lens lens = {}) const;
  // From a thing's own space to the direction in a cube map that is turned about `axis`.
  Matrix sky_from(const Stance& thing, float turns, const Vec3& axis) const;

 private:
  Stance stance_;
  float half_width_, half_height_, weapon_half_height_;  // At a distance of 1.
  std::array<Vec3, 4> inward_;
};

}  // namespace bulkhead::render
