#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "mods/arena/generator/canvas.h"

namespace bulkhead::generator {

struct Font {
  static constexpr int kCell = 8;

  // Rows from the top, in which X is ink.
  std::array<std::vector<std::string>, 128> glyphs;

  // A glyph's dots, `scale` texels apart, joined by the strokes of a pen that is `weight` dots wide.
  Figure figure(char letter, float scale, float weight) const;
};

}  // namespace bulkhead::generator
