// Textures and pics.
#include <algorithm>
#include <cmath>

#include "mods/arena/generator/canvas.h"
#include "mods/arena/generator/generator.h"

namespace bulkhead::generator {
namespace {

using script::Reader;
using Pixel = Image::Pixel;

constexpr int kMaxSide = 512;

float read_size(Reader& in) { return std::clamp<float>(in.number(), -kMaxSide, kMaxSide); }

float read_option(Reader& in, std::string_view key, float fallback, float least = 0) {
  return std::clamp<float>(in.number(key, fallback), least, kMaxSide);
}

Vec3 read_place(Reader& in) { return {read_size(in), read_size(in), 0}; }

Finish read_finish(Reader& in, float bevel = 0) {
  return {read_colour(in),
          in.number("bevel", bevel),
          read_option(in, "shadow", 0),
          read_option(in, "glow", 0),
          read_option(in, "outline", 0),
          in.number("opacity", 1)};
}

// Draws it, and its repeats to the right and below.
void repeat(Reader& in, Canvas& canvas, const Figure& figure, const Finish& finish) {
  const auto every = static_cast<int>(read_option(in, "every", kMaxSide, 1)),
             down = static_cast<int>(read_option(in, "down", kMaxSide, 1));
  for (int y = 0; y < canvas.height(); y += down) {
    for (int x = 0; x < canvas.width(); x += every) canvas.draw(figure, finish, Vec3(x, y, 0));
  }
}

void fill(Reader& in, Canvas& canvas, const Font&) {
  std::vector<Colour> stops{read_colour(in)};
  while (in.has_argument()) stops.push_back(read_colour(in));
  canvas.each([&](const Vec3& place, Pixel& pixel) { pixel = blend(stops, place[1] / canvas.height()); });
}

void rect(Reader& in, Canvas& canvas, const Font&) {
  const Vec3 corner = read_place(in), size = read_place(in);
  const Figure figure = Figure::rectangle({corner, corner + size}, read_option(in, "round", 0));
  repeat(in, canvas, figure, read_finish(in));
}

void disc(Reader& in, Canvas& canvas, const Font&) {
  const Vec3 centre = read_place(in);
  const Figure figure = Figure::lines({centre, centre}, read_size(in));
  repeat(in, canvas, figure, read_finish(in));
}

void line(Reader& in, Canvas& canvas, const Font&) {
  const Vec3 from = read_place(in), to = read_place(in);
  const Figure figure = Figure::lines({from, to}, read_size(in) / 2);
  repeat(in, canvas, figure, read_finish(in));
}

void polygon(Reader& in, Canvas& canvas, const Font&) {
  const Finish finish = read_finish(in);
  std::vector<Vec3> corners{read_place(in)};
  while (in.has_argument()) corners.push_back(read_place(in));
  repeat(in, canvas, Figure::polygon(std::move(corners)), finish);
}

void text(Reader& in, Canvas& canvas, const Font& font) {
  Vec3 corner = read_place(in);
  const float scale = std::min(read_size(in), 16.0F),
              weight = std::min(read_option(in, "weight", 1.2F), 4.0F);
  const Finish finish = read_finish(in);
  for (const char letter : in.word()) {
    canvas.draw(font.figure(letter, scale, weight), finish, corner);
    corner[0] += scale * (Font::kCell - 1);
  }
}

// What lies beneath is the mortar.
void bricks(Reader& in, Canvas& canvas, const Font&) {
  const int width = read_count(in, kMaxSide), height = read_count(in, kMaxSide);
  const Finish finish = read_finish(in, 1);
  const float shift = read_option(in, "shift", 0), vary = in.number("vary", 0),
              chips = std::min(read_option(in, "chips", 0), 4.0F);
  const Figure whole = Figure::rectangle({{0.5F, 0.5F, 0}, {width - 0.5F, height - 0.5F, 0}}, chips);
  for (int row = 0; row * height < canvas.height(); ++row) {
    for (int column = 0; column * width < canvas.width(); ++column) {
      const auto chipped = [&](const Vec3& point) {
        const float distance = whole.distance(point);
        if (distance < -chips - std::abs(finish.bevel)) return distance;
        return distance + chips * std::max(fractal_noise(point * 0.2F + Vec3(0, 0, 64 * row + column),
                                                         kMaxSide, kMaxSide, 2),
                                           0.0F);
      };
      Finish own = finish;
      own.colour = finish.colour * (1 + vary * scatter(column, row, 0));
      own.colour[0] *= 1 + 0.25F * vary * scatter(column, row, 1);
      canvas.draw({whole.box, chipped}, own, Vec3(column * width + row * shift, row * height, 0));
    }
  }
}

// Irregular cells, such as cobbles or a crust, between which what lies beneath shows.
void cells(Reader& in, Canvas& canvas, const Font&) {
  const int size = read_count(in, kMaxSide), columns = std::max(canvas.width() / size, 1),
            rows = std::max(canvas.height() / size, 1);
  const Colour colour = read_colour(in);
  const float gap = in.number("gap", 1), soft = read_option(in, "soft", 1, 0.1F), vary = in.number("vary", 0),
              dome = in.number("dome", 0);
  canvas.each([&](const Vec3& place, Pixel& pixel) {
    const Vec3 point(place[0] * columns / canvas.width(), place[1] * rows / canvas.height(), 0);
    float nearest = 9, second = 9, shade = 1;
    for (int i = 0; i < 9; ++i) {
      const int x = static_cast<int>(point[0]) + i % 3 - 1, y = static_cast<int>(point[1]) + i / 3 - 1;
      const auto pick = [&](int which) {
        return scatter(Image::wrap(x, columns), Image::wrap(y, rows), size + which);
      };
      const Vec3 to_seed = Vec3(x + 0.5F + 0.36F * pick(0), y + 0.5F + 0.36F * pick(1), 0) - point;
      second = std::min(second, std::max(nearest, length(to_seed)));
      if (length(to_seed) >= nearest) continue;
      nearest = length(to_seed);
      shade = 1 + vary * pick(2) + dome * (to_seed[0] / 2 + to_seed[1]);
    }
    pixel = lerp(pixel.value_or(Colour{}), colour * shade,
                 std::clamp(((second - nearest) * size - gap) / soft, 0.0F, 1.0F));
  });
}

void stripes(Reader& in, Canvas& canvas, const Font&) {
  const float top = read_size(in);
  const int height = read_count(in, kMaxSide), width = read_count(in, kMaxSide);
  const std::array colours{read_colour(in), read_colour(in)};
  canvas.each([&](const Vec3& place, Pixel& pixel) {
    const float y = place[1] - top;
    if (y >= 0 && y < height) pixel = colours[static_cast<int>(place[0] + y) / width % 2];
  });
}

// Noise that tiles the canvas, with features SIZE wide and `tall` times as high.
auto read_noise(Reader& in, const Canvas& canvas) {
  const int size = read_count(in, kMaxSide), octaves = size >= 16 ? 4 : size >= 4 ? 2 : 1;
  const float across = 1.0F / canvas.width(), down = 1.0F / canvas.height();
  const int columns = std::max(canvas.width() / size, 1),
            rows =
                std::max(static_cast<int>(canvas.height() / (size * read_option(in, "tall", 1, 0.01F))), 1);
  const int seed = size + static_cast<int>(read_option(in, "seed", 0));
  return [=](const Vec3& place) {
    return fractal_noise(Vec3(place[0] * across * columns, place[1] * down * rows, seed), columns, rows,
                         octaves);
  };
}

void grain(Reader& in, Canvas& canvas, const Font&) {
  const auto field = read_noise(in, canvas);
  const float amount = in.number();
  canvas.each([&](const Vec3& place, Pixel& pixel) {
    if (pixel) pixel = *pixel * (1 + amount * field(place));
  });
}

// The noise is taken for a height, and lit from the top left.
void bumps(Reader& in, Canvas& canvas, const Font&) {
  const auto field = read_noise(in, canvas);
  const float amount = in.number();
  canvas.each([&](const Vec3& place, Pixel& pixel) {
    if (pixel) pixel = *pixel * (1 + amount * (field(place + Vec3{0.5F, 1, 0}) - field(place)));
  });
}

void stain(Reader& in, Canvas& canvas, const Font&) {
  const auto field = read_noise(in, canvas);
  const float cover = in.number(), opacity = in.number("opacity", 0.6F);
  const Colour colour = read_colour(in);
  canvas.each([&](const Vec3& place, Pixel& pixel) {
    if (pixel)
      pixel = lerp(*pixel, colour, opacity * std::clamp(2.5F * (field(place) + 2 * cover - 1), 0.0F, 1.0F));
  });
}

struct Stroke {
  std::string_view name;
  void (*paint)(Reader&, Canvas&, const Font&);
};

constexpr Stroke kStrokes[] = {{"fill", fill},       {"rect", rect},   {"disc", disc},     {"line", line},
                               {"polygon", polygon}, {"text", text},   {"bricks", bricks}, {"cells", cells},
                               {"stripes", stripes}, {"grain", grain}, {"bumps", bumps},   {"stain", stain}};

// With fine=N, it also makes the TGA that clients prefer, N times as large.
Result<Image> paint(Reader& in, Content& content, const std::string& tga_path) {
  const int fine = static_cast<int>(std::clamp(in.number("fine", 1), 1.0F, 8.0F));
  Canvas canvas{read_count(in, kMaxSide), read_count(in, kMaxSide), fine};
  const Status status = read_each(in.block(), content, [&](std::string_view verb, Reader& stroke) {
    stroke.choose(kStrokes, verb).paint(stroke, canvas, content.font);
    return kOk;
  });
  if (!status) return status.error();
  if (fine > 1) content.files[tga_path] = encode_tga(canvas.image());
  return canvas.coarse_image();
}

}  // namespace

Status make_texture(Reader& in, Content& content) {
  const std::string name = in.word();
  const auto image = paint(in, content, "textures/" + name + ".tga");
  if (!image) return image.error();
  if (in.require(image->width() % 16 == 0 && image->height() % 16 == 0,
                 "its sides must be multiples of 16")) {
    content.files["textures/" + name + ".wal"] = encode_wal(name, *image, *content.palette);
  }
  return kOk;
}

Status make_pic(Reader& in, Content& content) {
  const std::string path = in.word();
  const auto image = paint(in, content, tga_beside(path));
  if (!image) return image.error();
  content.files[path] = encode_pcx(*image, *content.palette);
  return kOk;
}

}  // namespace bulkhead::generator
