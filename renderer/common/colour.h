#pragma once

#include <array>
#include <cstdint>

#include "renderer/common/numbers.h"

namespace bulkhead::render {

// Multiplies the light on walls and on models.
inline constexpr float kOverbright = 1.3F;

// A level from 0 to 1 is shown as level ^ (1 / gamma). A power would take a software rasteriser a quarter of
// its time, so it is a polynomial in the level's square root: these are the factors of its first to fourth
// powers.
using GammaCurve = std::array<float, 4>;
inline constexpr GammaCurve kNoGamma{0, 1, 0, 0};
inline constexpr float kMinGamma = 0.5F, kMaxGamma = 3;  // The fit is poor beyond these.
GammaCurve gamma_curve(float gamma);

// From 0 to 1; anything else goes to the nearer end.
constexpr std::uint8_t to_byte(float share) {
  return static_cast<std::uint8_t>(bounded(share * 510 + 1, 0, 510) / 2);
}

}  // namespace bulkhead::render
