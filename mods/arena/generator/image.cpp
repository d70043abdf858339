#include "mods/arena/generator/image.h"

#include <algorithm>
#include <cmath>

#include "mods/arena/generator/packer.h"

namespace bulkhead::generator {
namespace {

using std::uint16_t;
using std::uint8_t;

uint8_t to_byte(float level) { return static_cast<uint8_t>(std::clamp(level + 0.5F, 0.0F, 255.0F)); }

Bytes quantise(const Image& image, const Palette& palette) {
  Bytes indexes;
  for (const Image::Pixel& pixel : image.pixels())
    indexes.push_back(pixel ? palette.nearest(*pixel) : Palette::kTransparent);
  return indexes;
}

Image halved(Image& image) {
  Image half(image.width() / 2, image.height() / 2);
  half.each([&](int x, int y, Image::Pixel& pixel) {
    Colour sum;
    for (int i = 0; i < 4; ++i) sum = sum + image.at(2 * x + i % 2, 2 * y + i / 2).value_or(Colour{});
    pixel = sum * 0.25F;
  });
  return half;
}

// How many pixels from `start` on are the same, within its row.
int run_length(const Bytes& items, int start, int width, int limit) {
  int length = 1;
  while (length < limit && (start + length) % width != 0 && items[start + length] == items[start]) ++length;
  return length;
}

}  // namespace

Colour blend(std::span<const Colour> stops, float position) {
  const float place = std::clamp(position, 0.0F, 1.0F) * static_cast<float>(stops.size() - 1);
  const auto index = static_cast<std::size_t>(place);
  return lerp(stops[index], stops[std::min(index + 1, stops.size() - 1)], place - static_cast<float>(index));
}

float scatter(int x, int y, int z) {
  std::uint32_t bits = 0x9E3779B9;
  for (const int part : {x, y, z}) {
    bits = (bits ^ static_cast<std::uint32_t>(part)) * 0x85EBCA6B;
    bits = (bits ^ bits >> 15) * 0xC2B2AE35;
  }
  return static_cast<float>(bits >> 8) / (1 << 23) - 1;
}

float noise(const Vec3& point, int period_x, int period_y) {
  float sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    std::array<int, 3> cell{};
    float weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] = static_cast<int>(std::floor(point[axis])) + (corner >> axis & 1);
      const float near = 1 - std::abs(point[axis] - static_cast<float>(cell[axis]));
      weight *= near * near * (3 - 2 * near);
    }
    sum += weight * scatter(Image::wrap(cell[0], period_x), Image::wrap(cell[1], period_y), cell[2]);
  }
  return sum;
}

Bytes encode_pcx(int width, const Bytes& indexes, const Palette& palette) {
  constexpr uint8_t kRun = 0xC0, kPaletteFollows = 12;
  constexpr std::array<uint8_t, 4> kEightBitRuns = {10, 5, 1, 8};
  const int size = static_cast<int>(indexes.size());
  const auto right = static_cast<uint16_t>(width - 1), bottom = static_cast<uint16_t>(size / width - 1);
  Bytes file;
  pack(file, kEightBitRuns, uint16_t{0}, uint16_t{0}, right, bottom, Bytes(53), uint8_t{1},
       static_cast<uint16_t>(width), uint16_t{1}, Bytes(58));
  for (int i = 0, length = 0; i < size; i += length) {
    length = run_length(indexes, i, width, 63);
    if (length > 1 || indexes[i] >= kRun) file.push_back(static_cast<uint8_t>(kRun | length));
    file.push_back(indexes[i]);
  }
  file.push_back(kPaletteFollows);
  for (const Colour& colour : palette.colours)
    pack(file, to_byte(colour[0]), to_byte(colour[1]), to_byte(colour[2]));
  return file;
}

Bytes encode_pcx(const Image& image, const Palette& palette) {
  return encode_pcx(image.width(), quantise(image, palette), palette);
}

Bytes encode_tga(const Image& image) {
  constexpr uint8_t kTrueColour = 2, kBitsPerPixel = 24;
  Bytes file;
  pack(file, uint16_t{0}, kTrueColour, Bytes(9), static_cast<uint16_t>(image.width()),
       static_cast<uint16_t>(image.height()), kBitsPerPixel, uint8_t{0});
  for (int y = image.height() - 1; y >= 0; --y) {
    for (int x = 0; x < image.width(); ++x) {
      const Colour colour = image.pixels()[y * image.width() + x].value_or(Colour{});
      pack(file, to_byte(colour[2]), to_byte(colour[1]), to_byte(colour[0]));
    }
  }
  return file;
}

Bytes encode_wal(std::string_view name, Image image, const Palette& palette) {
  constexpr int kHeaderSize = 100, kMipLevels = 4;
  Bytes file, pixels;
  pack(file, name_field<32>(name), image.width(), image.height());
  for (int level = 0; level < kMipLevels; ++level, image = halved(image)) {
    pack(file, kHeaderSize + static_cast<int>(pixels.size()));
    pack(pixels, quantise(image, palette));
  }
  file.resize(kHeaderSize);  // The rest is for map compilers.
  pack(file, pixels);
  return file;
}

}  // namespace bulkhead::generator
