#include "mods/arena/generator/generator.h"

namespace bulkhead::generator {
namespace {

// Enlarged dots are one pixel wider than they are tall, which makes them bold.
void stamp(Image& image, int left, int top, int scale, const Colour& colour,
           const std::vector<std::string>& rows) {
  for (int y = 0; y < scale * std::ssize(rows); ++y) {
    const std::string& row = rows[y / scale];
    const Colour shaded =
        colour * (1 - 0.3F * static_cast<float>(y) / static_cast<float>(scale * Font::kCell));
    for (int x = 0; x < scale * std::ssize(row); ++x) {
      if (row[x / scale] != 'X') continue;
      image.at(left + x, top + y) = shaded;
      if (scale > 1) image.at(left + x + 1, top + y) = shaded;
    }
  }
}

void read_glyph(script::Reader& in, Font& font) {
  auto& rows = font.glyphs[read_count(in, 127)];
  for (rows.clear(); in.has_argument();) {
    rows.push_back(in.word());
    in.require(rows.size() < Font::kCell && rows.back().size() < Font::kCell - 1,
               "it can be at most 6 wide and 7 high");
  }
}

}  // namespace

void Font::draw(Image& image, int left, int top, int scale, const Colour& colour,
                std::string_view text) const {
  for (const char letter : text) {
    stamp(image, left + 1, top + 1, scale, {}, glyphs[letter & 127]);
    stamp(image, left, top, scale, colour, glyphs[letter & 127]);
    left += scale * (kCell - 1);
  }
}

// The sheet has 16 rows of 16 cells. Its second half repeats the first in the colour of emphasis.
Status make_font(script::Reader& in, Content& content) {
  const std::array colours{read_colour(in), read_colour(in)};
  Status status = read_each(in.block(), content, [&](std::string_view verb, script::Reader& glyph) {
    if (glyph.require(verb == "glyph", "a font holds only glyphs")) read_glyph(glyph, content.font);
    return kOk;
  });
  Image sheet(16 * Font::kCell, 16 * Font::kCell);
  for (int code = 0; code < 256; ++code) {
    const std::string letter(1, static_cast<char>(code));
    content.font.draw(sheet, code % 16 * Font::kCell + 1, code / 16 * Font::kCell, 1, colours[code / 128],
                      letter);
  }
  content.files["pics/conchars.pcx"] = encode_pcx(sheet, *content.palette);
  return status;
}

Status make_digits(script::Reader& in, Content& content) {
  const std::string prefix = in.word();
  const Colour colour = read_colour(in);
  for (const char digit : std::string_view("0123456789-")) {
    const std::string letter(1, digit);
    Image image(16, 24);
    content.font.draw(image, 1, 5, 2, colour, letter);
    content.files[fmt::format("pics/{}_{}.pcx", prefix, digit == '-' ? "minus" : letter)] =
        encode_pcx(image, *content.palette);
  }
  return kOk;
}

}  // namespace bulkhead::generator
