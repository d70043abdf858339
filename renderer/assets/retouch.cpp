#include "renderer/assets/retouch.h"

#include <algorithm>
#include <queue>

namespace bulkhead::render {

void bleed_into_holes(Image& image) {
  const auto [width, height] = image.size;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      Rgba& hole = image.pixels[y * width + x];
      if (hole.a != 0) continue;
      int red = 0, green = 0, blue = 0, count = 0;
      for (int row = std::max(y - 1, 0); row < std::min(y + 2, height); ++row) {
        for (int column = std::max(x - 1, 0); column < std::min(x + 2, width); ++column) {
          const Rgba& near = image.pixels[row * width + column];
          if (near.a == 0) continue;
          red += near.r;
          green += near.g;
          blue += near.b;
          ++count;
        }
      }
      const auto mean = [&](int sum) { return static_cast<std::uint8_t>(sum / count); };
      if (count > 0) hole = {mean(red), mean(green), mean(blue), 0};
    }
  }
}

void fill_skin_background(IndexedImage& skin, const Palette& palette) {
  Bytes& indexes = skin.indexes;
  const std::uint8_t background = indexes[0];
  const std::size_t found = std::ranges::find(palette, Rgba{0, 0, 0}) - palette.begin();
  const std::uint8_t black = found < kTransparentIndex ? found : 0;
  const bool plain = std::ranges::all_of(indexes, [&](std::uint8_t index) { return index == background; });
  if (background == black || background == kTransparentIndex || plain) return;

  // A pixel is transparent while it waits, so that it neither joins the queue again nor lends its colour.
  const int width = skin.size.width, count = static_cast<int>(indexes.size());
  std::queue<int> waiting({0});
  indexes[0] = kTransparentIndex;
  for (; !waiting.empty(); waiting.pop()) {
    const int at = waiting.front(), column = at % width;
    std::uint8_t colour = black;
    for (const int next :
         {column > 0 ? at - 1 : -1, column + 1 < width ? at + 1 : -1, at - width, at + width}) {
      if (next < 0 || next >= count || indexes[next] == kTransparentIndex) continue;
      if (indexes[next] == background) {
        indexes[next] = kTransparentIndex;
        waiting.push(next);
      } else {
        colour = indexes[next];
      }
    }
    indexes[at] = colour;
  }
}

}  // namespace bulkhead::render
