// A pixel is (texture * light * intensity) ^ (1 / gamma). A power of a product is the product of the powers,
// so each factor is raised beforehand, for the usual gamma, and shaders only multiply. Any other gamma costs
// them one more power.
#pragma once

#include <cmath>

#include "renderer/api/renderer.h"

namespace bulkhead::render {

// Multiplies the light on walls and on models.
inline constexpr float kOverbright = 1.3F;

inline float with_gamma(float value) { return value > 0 ? std::pow(value, 1 / kUsualGamma) : 0; }
inline Vec3 with_gamma(const Vec3& colour) {
  return {with_gamma(colour[0]), with_gamma(colour[1]), with_gamma(colour[2])};
}

// Alpha stays as it is.
Rgba with_gamma(Rgba colour);

// From 0 to 1; anything else goes to the nearer end.
std::uint8_t to_byte(float share);

}  // namespace bulkhead::render
