#pragma once

#include <array>
#include <vector>

#include "mods/arena/mapbuilder/tree.h"
#include "shared/base/bytes.h"

namespace bulkhead::mapbuilder {

// The directions of a texture's rows and columns on a plane, at one texel a unit. Walls read upright and
// unmirrored.
std::array<Vec3, 2> texture_axes(const HalfSpace& plane);

// Lights faces with the scene's lamps, sun and ambient light. Only the world casts shadows.
class Lighting {
 public:
  Lighting(const Scene& scene, const Tree& world);

  // RGB samples 16 texels apart, or nothing for a face that takes no light. `origin` is its model's.
  Bytes lightmap(const Face& face, const Vec3& origin) const;

 private:
  Vec3 light_at(const Vec3& point, const Vec3& normal) const;
  float openness(const Vec3& point, const Vec3& normal) const;
  bool sees_sun(const Vec3& point) const;

  const Scene& scene_;
  const Tree& world_;
  std::vector<Bounds> sky_;
};

}  // namespace bulkhead::mapbuilder
