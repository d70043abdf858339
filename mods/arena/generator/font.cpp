#include "mods/arena/generator/generator.h"

namespace bulkhead::generator {
namespace {

constexpr int kFine = 4;

void read_glyph(script::Reader& in, Font& font) {
  auto& rows = font.glyphs[read_count(in, 127)];
  for (rows.clear(); in.has_argument();) {
    rows.push_back(in.word());
    in.require(rows.size() <= Font::kCell && rows.back().size() < Font::kCell - 1,
               "it can be at most 6 wide and 8 high");
  }
}

// The sheet has 16 rows of 16 cells. Its second half repeats the first in the colour of emphasis.
Image font_sheet(const Font& font, const std::array<Colour, 2>& colours, int fine) {
  Canvas sheet(16 * Font::kCell, 16 * Font::kCell, fine);
  const bool is_fine = fine > 1;  // Otherwise each dot must be exactly a pixel.
  for (int code = 0; code < 256; ++code) {
    const int column = code % 16, row = code / 16;
    const Vec3 corner = Vec3(column, row, 0) * Font::kCell + Vec3{1, is_fine ? 0.32F : 0, 0};
    const Figure glyph = font.figure(static_cast<char>(code), is_fine ? 0.92F : 1, is_fine ? 1.15F : 0.9F);
    if (!is_fine) sheet.draw(glyph, {}, corner + Vec3{1, 0, 0});
    sheet.draw(glyph, {.colour = colours[code / 128], .outline = is_fine ? 0.25F : 0}, corner);
  }
  return sheet.image();
}

}  // namespace

Figure Font::figure(char letter, float scale, float weight) const {
  const std::vector<std::string>& rows = glyphs[letter & 127];
  const auto has_ink = [&](int x, int y) {
    return y < std::ssize(rows) && x >= 0 && x < std::ssize(rows[y]) && rows[y][x] == 'X';
  };
  constexpr std::array<int, 2> kSteps[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {-1, 1}};
  std::vector<Vec3> ends;
  for (int dot = 0; dot < kCell * kCell; ++dot) {
    const int x = dot % kCell, y = dot / kCell;
    for (const auto& [right, down] : kSteps) {
      const bool cuts_corner = right != 0 && down != 0 && (has_ink(x + right, y) || has_ink(x, y + down));
      if (!has_ink(x, y) || !has_ink(x + right, y + down) || cuts_corner) continue;
      ends.push_back(Vec3(x + 0.5F, y + 0.5F, 0) * scale);
      ends.push_back(ends.back() + Vec3(right, down, 0) * scale);
    }
  }
  return Figure::lines(std::move(ends), scale * weight / 2);
}

Status make_font(script::Reader& in, Content& content) {
  const std::array colours{read_colour(in), read_colour(in)};
  Status status = read_each(in.block(), content, [&](std::string_view verb, script::Reader& glyph) {
    if (glyph.require(verb == "glyph", "a font holds only glyphs")) read_glyph(glyph, content.font);
    return kOk;
  });
  content.files["pics/conchars.pcx"] = encode_pcx(font_sheet(content.font, colours, 1), *content.palette);
  content.files["pics/conchars.tga"] = encode_tga(font_sheet(content.font, colours, kFine));
  return status;
}

Status make_digits(script::Reader& in, Content& content) {
  const std::string prefix = in.word();
  const Colour colour = read_colour(in);
  for (const char digit : std::string_view("0123456789-")) {
    Canvas canvas(16, 24, kFine);
    // A numeral needs no slash to tell it from a letter.
    canvas.draw(content.font.figure(digit == '0' ? 'O' : digit, 2.6F, 1.3F),
                {.colour = colour, .outline = 0.9F}, {1.5F, 3, 0});
    canvas.each([](const Vec3& place, Image::Pixel& pixel) {
      if (pixel) pixel = *pixel * (1.1F - place[1] / 60);
    });
    const std::string path =
        fmt::format("pics/{}_{}", prefix, digit == '-' ? "minus" : std::string(1, digit));
    content.files[path + ".pcx"] = encode_pcx(canvas.coarse_image(), *content.palette);
    content.files[path + ".tga"] = encode_tga(canvas.image());
  }
  return kOk;
}

}  // namespace bulkhead::generator
