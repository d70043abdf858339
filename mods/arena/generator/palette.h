#pragma once

#include <array>
#include <cstdint>

#include "shared/math/vec3.h"

namespace bulkhead::generator {

using Colour = Vec3;  // Red, green and blue, from 0 to 255.

struct Palette {
  static constexpr int kUsable = 240;  // Pictures keep to these, which leaves a skin room for its paint.
  static constexpr std::uint8_t kTransparent = 255;

  std::array<Colour, 256> colours;

  std::uint8_t nearest(const Colour& colour) const;
};

}  // namespace bulkhead::generator
