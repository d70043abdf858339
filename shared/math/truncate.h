#pragma once

#include <cstdint>
#include <limits>

namespace bulkhead {

// Rounds toward zero. Where a cast is undefined (not a number, or too large), the result is the lowest
// integer, which is what the real engines get from an x86 processor.
constexpr std::int32_t truncate_to_int(float value) {
  constexpr float kLimit = 0x1p31f;
  return value > -kLimit && value < kLimit ? static_cast<std::int32_t>(value)
                                           : std::numeric_limits<std::int32_t>::min();
}

}  // namespace bulkhead
