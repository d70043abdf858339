#include "shared/media/palette.h"

namespace bulkhead {
namespace {

struct Ramp {
  int length;
  Rgba from, to;
};

constexpr Rgba kDark{12, 10, 8};
constexpr Ramp kRamps[] = {
    {16, {0, 0, 0}, {235, 235, 235}}, {16, {110, 84, 44}, kDark},     {16, {100, 100, 116}, kDark},
    {16, {190, 120, 60}, kDark},      {16, {170, 56, 40}, kDark},     {16, {130, 100, 80}, kDark},
    {16, {124, 116, 100}, kDark},     {16, {120, 190, 230}, kDark},   {16, {150, 130, 100}, kDark},
    {16, {100, 130, 110}, kDark},     {16, {230, 180, 150}, kDark},   {16, {120, 124, 204}, kDark},
    {16, {140, 156, 100}, kDark},     {8, {0, 255, 0}, {60, 90, 20}}, {8, {255, 255, 210}, {255, 210, 20}},
    {8, {255, 170, 8}, {150, 40, 0}}, {8, {150, 20, 0}, {30, 0, 0}},  {3, {240, 0, 0}, {255, 0, 0}},
    {13, {0, 0, 255}, kDark},
};

}  // namespace

Image IndexedImage::coloured(const Palette& palette) const {
  Image image{size, {}};
  image.pixels.reserve(indexes.size());
  for (const std::uint8_t index : indexes) image.pixels.push_back(palette[index]);
  return image;
}

Palette fallback_palette() {
  Palette palette;
  std::size_t next = 0;
  for (const Ramp& ramp : kRamps) {
    for (int step = 0; step < ramp.length; ++step) {
      const auto mix = [&](std::uint8_t Rgba::*channel) {
        const int from = ramp.from.*channel;
        return static_cast<std::uint8_t>(from + (ramp.to.*channel - from) * step / (ramp.length - 1));
      };
      palette.at(next++) = {mix(&Rgba::r), mix(&Rgba::g), mix(&Rgba::b)};
    }
  }
  return palette;
}

}  // namespace bulkhead
