#pragma once

#include <cstdint>
#include <vector>

namespace bulkhead {

struct Rgba {
  std::uint8_t r = 255, g = 255, b = 255, a = 255;

  bool operator==(const Rgba&) const = default;
};

struct Size {
  int width = 0, height = 0;

  bool operator==(const Size&) const = default;
};

struct Image {
  Size size;
  std::vector<Rgba> pixels;  // Row by row from the top. Alpha is not premultiplied.

  // It has pixels, and as many as its size says.
  bool is_whole() const {
    return size.width > 0 && size.height > 0 && pixels.size() == std::size_t{1} * size.width * size.height;
  }
};

}  // namespace bulkhead
