// Textures, pics and skies.
#include <algorithm>
#include <cmath>

#include "mods/arena/generator/generator.h"
#include "mods/arena/generator/image.h"

namespace bulkhead::generator {
namespace {

using script::Reader;
using Pixel = Image::Pixel;

constexpr int kMaxSide = 512;

int read_place(Reader& in) { return static_cast<int>(std::clamp<float>(in.number(), -kMaxSide, kMaxSide)); }

// How much brighter a point of a raised plate is, lit from the top left. A negative bevel sinks the plate.
float relief(int x, int y, int width, int height, float bevel) {
  const int lit = std::min(x, y), shaded = std::min(width - 1 - x, height - 1 - y);
  if (static_cast<float>(std::min(lit, shaded)) >= std::abs(bevel)) return 1;
  return (lit < shaded) == (bevel > 0) ? 1.3F : 0.6F;
}

void fill(Reader& in, Image& image, const Font&) {
  std::vector<Colour> stops{read_colour(in)};
  while (in.has_argument()) stops.push_back(read_colour(in));
  image.each([&](int, int y, Pixel& pixel) { pixel = blend(stops, static_cast<float>(y) / image.height()); });
}

void rect(Reader& in, Image& image, const Font&) {
  const int left = read_place(in), top = read_place(in), width = read_count(in, kMaxSide),
            height = read_count(in, kMaxSide);
  const Colour colour = read_colour(in);
  const float bevel = in.number("bevel", 0);
  const int every = static_cast<int>(std::clamp<float>(in.number("every", kMaxSide), 1, kMaxSide));
  for (int start = left; start < left + image.width(); start += every) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x)
        image.at(start + x, top + y) = colour * relief(x, y, width, height, bevel);
    }
  }
}

void bricks(Reader& in, Image& image, const Font&) {
  const int width = read_count(in, kMaxSide), height = read_count(in, kMaxSide);
  const Colour colour = read_colour(in);
  const int shift = static_cast<int>(std::clamp<float>(in.number("shift", 0), 0, kMaxSide));
  const float vary = in.number("vary", 0);
  image.each([&](int x, int y, Pixel& pixel) {
    const int row = y / height, along = (x + row * shift) % image.width();
    if (along % width == width - 1 || y % height == height - 1) return;  // What lies beneath is the mortar.
    pixel = colour * (relief(along % width, y % height, width - 1, height - 1, 1) *
                      (1 + vary * scatter(along / width, row, 0)));
  });
}

void stripes(Reader& in, Image& image, const Font&) {
  const int top = read_place(in), height = read_count(in, kMaxSide), width = read_count(in, kMaxSide);
  const std::array colours{read_colour(in), read_colour(in)};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < image.width(); ++x) image.at(x, top + y) = colours[(x + y) / width % 2];
  }
}

void grain(Reader& in, Image& image, const Font&) {
  const int size = read_count(in, kMaxSide);
  const float amount = in.number();
  const int columns = std::max(image.width() / size, 1), rows = std::max(image.height() / size, 1);
  image.each([&](int x, int y, Pixel& pixel) {
    const Vec3 point(static_cast<float>(x * columns) / image.width(),
                     static_cast<float>(y * rows) / image.height(), size);
    if (pixel) pixel = *pixel * (1 + amount * noise(point, columns, rows));
  });
}

void text(Reader& in, Image& image, const Font& font) {
  const int left = read_place(in), top = read_place(in), scale = read_count(in, 16);
  const Colour colour = read_colour(in);
  font.draw(image, left, top, scale, colour, in.word());
}

struct Stroke {
  std::string_view name;
  void (*paint)(Reader&, Image&, const Font&);
};

constexpr Stroke kStrokes[] = {{"fill", fill},       {"rect", rect},   {"bricks", bricks},
                               {"stripes", stripes}, {"grain", grain}, {"text", text}};

Result<Image> paint(Reader& in, const Content& content) {
  Image image{read_count(in, kMaxSide), read_count(in, kMaxSide)};
  const Status status = read_each(in.block(), content, [&](std::string_view verb, Reader& stroke) {
    stroke.choose(kStrokes, verb).paint(stroke, image, content.font);
    return kOk;
  });
  if (!status) return status.error();
  return image;
}

struct SkySide {
  std::string_view suffix;
  Vec3 ahead, right, down;
};

constexpr SkySide kSkySides[] = {
    {"rt", {1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {"lf", {-1, 0, 0}, {0, 1, 0}, {0, 0, -1}},
    {"bk", {0, 1, 0}, {1, 0, 0}, {0, 0, -1}},  {"ft", {0, -1, 0}, {-1, 0, 0}, {0, 0, -1}},
    {"up", {0, 0, 1}, {0, -1, 0}, {1, 0, 0}},  {"dn", {0, 0, -1}, {0, -1, 0}, {-1, 0, 0}},
};

// From 0 to 1. The clouds lie on a flat layer, so they crowd towards the horizon.
float cloud_cover(const Vec3& direction) {
  constexpr int kNoRepeat = 1024;
  const Vec3 point = Vec3{direction[0], direction[1], 0} * (2.5F / (std::abs(direction[2]) + 0.3F));
  float density = 0;
  for (const float octave : {1.0F, 2.0F, 4.0F})
    density += noise(point * octave, kNoRepeat, kNoRepeat) / octave;
  return std::clamp(density, 0.0F, 1.0F);
}

}  // namespace

Status make_texture(Reader& in, Content& content) {
  const std::string name = in.word();
  const auto image = paint(in, content);
  if (!image) return image.error();
  if (in.require(image->width() % 16 == 0 && image->height() % 16 == 0,
                 "its sides must be multiples of 16")) {
    content.files["textures/" + name + ".wal"] = encode_wal(name, *image, *content.palette);
  }
  return kOk;
}

Status make_pic(Reader& in, Content& content) {
  const std::string path = in.word();
  const auto image = paint(in, content);
  if (!image) return image.error();
  content.files[path] = encode_pcx(*image, *content.palette);
  return kOk;
}

// OpenGL renderers read the TGA files, which are kept small for those who download them. Software ones need
// 256.
Status make_sky(Reader& in, Content& content) {
  const std::string name = in.word();
  const Colour cloud = in.triple("cloud", {255, 255, 255});
  std::vector<Colour> stops{read_colour(in)};
  while (in.has_argument()) stops.push_back(read_colour(in));
  for (const SkySide& side : kSkySides) {
    const auto view = [&](int size) {
      Image image(size, size);
      const auto offset = [&](int pixel) { return 2.0F * pixel / (size - 1) - 1; };
      image.each([&](int x, int y, Pixel& pixel) {
        const Vec3 direction = normalized(side.ahead + side.right * offset(x) + side.down * offset(y));
        pixel = direction[2] < 0 ? stops[0]
                                 : lerp(blend(stops, direction[2]), cloud,
                                        cloud_cover(direction) * std::min(4 * direction[2], 0.8F));
      });
      return image;
    };
    const std::string path = fmt::format("env/{}{}", name, side.suffix);
    content.files[path + ".tga"] = encode_tga(view(128));
    content.files[path + ".pcx"] = encode_pcx(view(256), *content.palette);
  }
  return kOk;
}

}  // namespace bulkhead::generator
