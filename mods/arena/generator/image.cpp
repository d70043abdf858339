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
  const auto cell = [&](int axis) { return static_cast<int>(std::floor(point[axis])); };
  const auto mix = [&](int axis, const auto& value_at) {
    const float way = point[axis] - std::floor(point[axis]), first = value_at(cell(axis));
    return way == 0 ? first : first + (value_at(cell(axis) + 1) - first) * way * way * (3 - 2 * way);
  };
  return mix(0, [&](int x) {
    return mix(1, [&, column = Image::wrap(x, period_x)](int y) {
      return mix(2, [&, row = Image::wrap(y, period_y)](int z) { return scatter(column, row, z); });
    });
  });
}

float fractal_noise(const Vec3& point, int period_x, int period_y, int octaves) {
  float sum = 0;
  for (int times = 1; times < 1 << octaves; times *= 2)
    sum += noise(point * times, period_x * times, period_y * times) / times;
  return sum * 0.7F;
}

Image shrunk(const Image& image, int factor) {
  Image small(image.width() / factor, image.height() / factor);
  small.each([&](int x, int y, Image::Pixel& pixel) {
    Colour sum;
    int painted = 0;
    for (int i = 0; i < factor * factor; ++i) {
      const Image::Pixel& part =
          image.pixels()[(factor * y + i / factor) * image.width() + factor * x + i % factor];
      sum = sum + part.value_or(Colour{});
      painted += part.has_value();
    }
    if (2 * painted >= factor * factor) pixel = sum * (1.0F / painted);
  });
  return small;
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
  constexpr uint8_t kTrueColour = 2;
  const bool has_gaps =
      std::find(image.pixels().begin(), image.pixels().end(), std::nullopt) != image.pixels().end();
  const uint8_t alpha_bits = has_gaps ? 8 : 0;
  Bytes file;
  pack(file, uint16_t{0}, kTrueColour, Bytes(9), static_cast<uint16_t>(image.width()),
       static_cast<uint16_t>(image.height()), static_cast<uint8_t>(24 + alpha_bits), alpha_bits);
  for (int y = image.height() - 1; y >= 0; --y) {
    for (int x = 0; x < image.width(); ++x) {
      const Image::Pixel& pixel = image.pixels()[y * image.width() + x];
      for (const int part : {2, 1, 0}) file.push_back(pixel ? to_byte((*pixel)[part]) : 0);
      if (has_gaps) file.push_back(pixel ? 255 : 0);
    }
  }
  return file;
}

Bytes encode_wal(std::string_view name, Image image, const Palette& palette) {
  constexpr int kHeaderSize = 100, kMipLevels = 4;
  Bytes file, pixels;
  pack(file, name_field<32>(name), image.width(), image.height());
  for (int level = 0; level < kMipLevels; ++level, image = shrunk(image, 2)) {
    pack(file, kHeaderSize + static_cast<int>(pixels.size()));
    pack(pixels, quantise(image, palette));
  }
  file.resize(kHeaderSize);  // The rest is for map compilers.
  pack(file, pixels);
  return file;
}

}  // namespace bulkhead::generator
