#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "mods/arena/generator/image.h"

namespace bulkhead::generator {

struct Font {
  static constexpr int kCell = 8;

  // Rows from the top, in which X is ink.
  std::array<std::vector<std::string>, 128> glyphs;

  // With a shadow. Each dot of a glyph is `scale` pixels each way.
  void draw(Image& image, int left, int top, int scale, const Colour& colour, std::string_view text) const;
};

}  // namespace bulkhead::generator
