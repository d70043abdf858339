#include <algorithm>
#include <cmath>

#include "mods/arena/generator/generator.h"

namespace bulkhead::generator {
namespace {

constexpr int kSide = 256;  // The one size that software renderers take.
constexpr int kNoRepeat = 1024;

struct SkySide {
  std::string_view suffix;
  Vec3 ahead, right, down;
};

constexpr SkySide kSkySides[] = {
    {"rt", {1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {"lf", {-1, 0, 0}, {0, 1, 0}, {0, 0, -1}},
    {"bk", {0, 1, 0}, {1, 0, 0}, {0, 0, -1}},  {"ft", {0, -1, 0}, {-1, 0, 0}, {0, 0, -1}},
    {"up", {0, 0, 1}, {0, -1, 0}, {1, 0, 0}},  {"dn", {0, 0, -1}, {0, -1, 0}, {-1, 0, 0}},
};

struct Sky {
  std::vector<Colour> stops;  // From the horizon to the zenith.
  Colour cloud, glare, hills;
  Vec3 sun;

  Colour towards(const Vec3& direction) const {
    const float sunward = std::max(dot(direction, sun), 0.0F), height = std::max(direction[2], 0.0F);
    const Colour clear =
        blend(stops, height) + glare * (0.3F * std::pow(sunward, 8.0F) + std::pow(sunward, 300.0F));

    // The clouds lie on a flat layer, so they crowd towards the horizon. They are lit where they thin out
    // towards the sun.
    const Vec3 point = Vec3{direction[0], 1.6F * direction[1], 0} * (1.6F / (height + 0.25F));
    const float density = fractal_noise(point, kNoRepeat, kNoRepeat, 5);
    const float thinning =
        density - fractal_noise(point + Vec3{sun[0], sun[1], 0} * 0.2F, kNoRepeat, kNoRepeat, 4);
    const Colour lit =
        lerp(cloud, glare, std::clamp(0.25F + 1.3F * thinning + 0.4F * sunward * sunward, 0.0F, 1.0F));
    Colour colour = lerp(clear, lit, std::clamp(2 * density, 0.0F, 0.9F) * std::min(5 * height, 1.0F));

    const Vec3 bearing = normalized({direction[0], direction[1], 0});
    for (int range = 1; range <= 2 && height < 0.4F; ++range) {
      const float crest =
          0.3F - 0.07F * range -
          0.16F * std::abs(fractal_noise(bearing * 3 + Vec3(0, 0, range), kNoRepeat, kNoRepeat, 5));
      colour =
          lerp(colour, lerp(stops[0], hills, 0.45F * range), std::clamp((crest - height) * 150, 0.0F, 1.0F));
    }
    return colour;
  }
};

}  // namespace

// OpenGL renderers read the TGA files, and software ones the PCX files.
Status make_sky(script::Reader& in, Content& content) {
  const std::string name = in.word();
  Sky sky{{read_colour(in)},
          in.triple("cloud", {255, 255, 255}),
          in.triple("glare", {255, 255, 255}),
          in.triple("hills", {}),
          normalized(in.triple("sun", {}))};
  while (in.has_argument()) sky.stops.push_back(read_colour(in));
  const auto offset = [](int pixel) { return 2.0F * pixel / (kSide - 1) - 1; };
  for (const SkySide& side : kSkySides) {
    Image image(kSide, kSide);
    image.each([&](int x, int y, Image::Pixel& pixel) {
      const Vec3 direction = normalized(side.ahead + side.right * offset(x) + side.down * offset(y));
      pixel = direction[2] < 0 ? lerp(sky.stops[0], sky.hills, 0.9F) : sky.towards(direction);
    });
    const std::string path = fmt::format("env/{}{}", name, side.suffix);
    content.files[path + ".tga"] = encode_tga(image);
    content.files[path + ".pcx"] = encode_pcx(image, *content.palette);
  }
  return kOk;
}

}  // namespace bulkhead::generator
