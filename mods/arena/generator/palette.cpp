#include <algorithm>
#include <limits>

#include "mods/arena/generator/generator.h"
#include "mods/arena/generator/image.h"

namespace bulkhead::generator {
namespace {

constexpr int kLightLevels = 64;
constexpr float kBrightest = 1.4F;

// What a software renderer looks up: each colour under 64 levels of light, from brightest to none, and then
// each mix of two colours, in which the row has two thirds.
Bytes colormap(const Palette& palette) {
  Bytes rows;
  for (int level = 0; level < kLightLevels; ++level) {
    const float light = kBrightest - kBrightest * level / (kLightLevels - 1);
    for (const Colour& colour : palette.colours) rows.push_back(palette.nearest(colour * light));
    rows.back() = Palette::kTransparent;
  }
  for (const Colour& row : palette.colours) {
    for (const Colour& column : palette.colours) rows.push_back(palette.nearest(lerp(row, column, 1.0F / 3)));
  }
  return encode_pcx(256, rows, palette);
}

// The nearest colour to each that has 5 bits of red (the lowest), 6 of green and 5 of blue.
Bytes inverse_palette(const Palette& palette) {
  Bytes table(1 << 16);
  for (int i = 0; i < 1 << 16; ++i) {
    table[i] =
        palette.nearest(Colour((i & 31) * 255.0F / 31, (i >> 5 & 63) * 255.0F / 63, (i >> 11) * 255.0F / 31));
  }
  return table;
}

void read_ramp(script::Reader& in, std::vector<Colour>& colours) {
  const int count = read_count(in, 256);
  std::vector<Colour> stops{read_colour(in)};
  while (in.has_argument()) stops.push_back(read_colour(in));
  for (int i = 0; i < count; ++i)
    colours.push_back(blend(stops, static_cast<float>(i) / std::max(count - 1, 1)));
}

}  // namespace

std::uint8_t Palette::nearest(const Colour& colour) const {
  int best = 0;
  float best_error = std::numeric_limits<float>::max();
  for (int i = 0; i < kUsable; ++i) {
    const Vec3 gap = colours[i] - colour;
    const float error =
        3 * gap[0] * gap[0] + 4 * gap[1] * gap[1] + 2 * gap[2] * gap[2];  // As the eye weighs them.
    if (error < best_error) {
      best = i;
      best_error = error;
    }
  }
  return static_cast<std::uint8_t>(best);
}

Status make_palette(script::Reader& in, Content& content) {
  std::vector<Colour> colours;
  Status status = read_each(in.block(), content, [&](std::string_view verb, script::Reader& ramp) {
    if (ramp.require(verb == "ramp", "a palette holds only ramps")) read_ramp(ramp, colours);
    return kOk;
  });
  if (!status ||
      !in.require(colours.size() == 256, fmt::format("it has {} colours, not 256", colours.size())))
    return status;
  Palette& palette = content.palette.emplace();
  std::copy(colours.begin(), colours.end(), palette.colours.begin());
  content.files["pics/colormap.pcx"] = colormap(palette);
  content.files["pics/16to8.dat"] = inverse_palette(palette);
  return kOk;
}

}  // namespace bulkhead::generator
