// Pictures in memory, and the three file formats that clients read.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "mods/arena/generator/palette.h"
#include "shared/base/bytes.h"

namespace bulkhead::generator {

// It starts transparent. Coordinates wrap, so whatever is drawn on it tiles.
class Image {
 public:
  using Pixel = std::optional<Colour>;

  Image(int width, int height)
      : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height) {}

  int width() const { return width_; }
  int height() const { return height_; }
  Pixel& at(int x, int y) { return pixels_[wrap(y, height_) * width_ + wrap(x, width_)]; }
  const std::vector<Pixel>& pixels() const { return pixels_; }

  // Calls visit(x, y, pixel) for each.
  template <typename Visit>
  void each(Visit visit) {
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) visit(x, y, at(x, y));
    }
  }

  static int wrap(int value, int size) { return (value % size + size) % size; }

 private:
  int width_, height_;
  std::vector<Pixel> pixels_;
};

// The colour at `position`, from 0 to 1, along evenly spaced stops.
Colour blend(std::span<const Colour> stops, float position);

// From -1 to 1, and always the same for the same arguments.
float scatter(int x, int y, int z);

// Smooth noise from -1 to 1, with features one unit wide. It repeats after `period` units in X and Y.
float noise(const Vec3& point, int period_x, int period_y);

// The sum of `octaves` of noise, each half as wide and as strong as the last.
float fractal_noise(const Vec3& point, int period_x, int period_y, int octaves);

// Each pixel is the mean of `factor` by `factor`, and is transparent if most of those are.
Image shrunk(const Image& image, int factor);

Bytes encode_pcx(int width, const Bytes& indexes, const Palette& palette);
Bytes encode_pcx(const Image& image, const Palette& palette);

// It has an alpha channel only if some pixel is transparent.
Bytes encode_tga(const Image& image);

// The image's sides must be multiples of 8.
Bytes encode_wal(std::string_view name, Image image, const Palette& palette);

}  // namespace bulkhead::generator
