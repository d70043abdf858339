#include "renderer/common/colour.h"

#include "renderer/common/numbers.h"

namespace bulkhead::render {

Rgba with_gamma(Rgba colour) {
  static const auto kLevels = [] {
    std::array<std::uint8_t, 256> levels{};
    for (int level = 0; level < 256; ++level) levels[level] = to_byte(with_gamma(level / 255.0F));
    return levels;
  }();
  return {kLevels[colour.r], kLevels[colour.g], kLevels[colour.b], colour.a};
}

std::uint8_t to_byte(float share) {
  return static_cast<std::uint8_t>(std::lround(bounded(share, 0, 1) * 255));
}

}  // namespace bulkhead::render
