#pragma once

#include <cstdint>

#include "renderer/common/numbers.h"

namespace bulkhead::render {

// Multiplies the light on walls and on models.
inline constexpr float kOverbright = 1.3F;

// From 0 to 1; anything else goes to the nearer end.
constexpr std::uint8_t to_byte(float share) {
  return static_cast<std::uint8_t>(bounded(share * 510 + 1, 0, 510) / 2);
}

}  // namespace bulkhead::render
