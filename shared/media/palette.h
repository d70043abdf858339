#pragma once

#include <array>

#include "shared/base/bytes.h"
#include "shared/media/image.h"

namespace bulkhead {

using Palette = std::array<Rgba, 256>;

// In the game's palette, this colour is a hole.
inline constexpr std::uint8_t kTransparentIndex = 255;

struct IndexedImage {
  Size size;
  Bytes indexes;  // Row by row from the top.

  Image coloured(const Palette& palette) const;
};

// For a game that has none. It has the hues that clients expect at the places that particles and beams use.
Palette fallback_palette();

}  // namespace bulkhead
