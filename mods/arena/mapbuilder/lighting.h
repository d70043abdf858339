#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "mods/arena/mapbuilder/tree.h"
#include "shared/base/bytes.h"

namespace bulkhead::mapbuilder {

struct TextureAxis {
  Vec3 direction;
  float offset = 0;
};

// Of a texture's rows and columns on a plane, at one texel a unit. Walls read upright and unmirrored.
std::array<TextureAxis, 2> texture_axes(const Texture& texture, const HalfSpace& plane);

struct Lightmap {
  Bytes styles;   // At most four. None for a face that takes no light.
  Bytes samples;  // For each style in turn, RGB samples 16 texels apart.
};

// Lights faces with the scene's lamps, sun, sky and ambient light, and with one bounce of the first two. Only
// the world casts shadows.
class Lighting {
 public:
  Lighting(const Scene& scene, const Tree& world);

  // `origin` is that of the face's model.
  Lightmap lightmap(const Face& face, const Vec3& origin);

 private:
  Vec3 lamplight(const Light& light, const Vec3& point, const Vec3& normal) const;
  Vec3 sunlight(const Vec3& point, const Vec3& normal) const;
  Vec3 ambient_light(const Vec3& point, const Vec3& normal) const;
  Vec3 gathered_light(const Vec3& point, const Vec3& normal);
  Vec3 reflected_light(const Hit& hit);
  bool is_sky(const Vec3& point) const;

  const Scene& scene_;
  const Tree& world_;
  std::vector<Bounds> sky_;
  std::unordered_map<std::uint64_t, Vec3> patches_;  // What reflected_light has worked out.
};

}  // namespace bulkhead::mapbuilder
