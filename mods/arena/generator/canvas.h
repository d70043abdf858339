// Draws shapes with smooth edges and relief. Places are in texels, each of which is `fine` pixels each way.
#pragma once

#include <functional>
#include <vector>

#include "mods/arena/generator/image.h"
#include "shared/math/bounds.h"

namespace bulkhead::generator {

// A flat shape. Z is not used.
struct Figure {
  Bounds box;
  std::function<float(const Vec3&)> distance;  // From its edge; negative inside.

  static Figure rectangle(const Bounds& box, float corner_radius);
  static Figure polygon(std::vector<Vec3> corners);

  // Each pair of points is a line with round ends.
  static Figure lines(std::vector<Vec3> ends, float radius);
};

struct Finish {
  Colour colour;
  float bevel = 0;    // The width of an edge that is lit from the top left. A negative one sinks the shape.
  float shadow = 0;   // How far it darkens what lies around it.
  float glow = 0;     // How far its colour spills.
  float outline = 0;  // The width of a black border.
  float opacity = 1;
};

class Canvas {
 public:
  Canvas(int width, int height, int fine) : image_(width * fine, height * fine), fine_(fine) {}

  int width() const { return image_.width() / fine_; }
  int height() const { return image_.height() / fine_; }
  const Image& image() const { return image_; }
  Image coarse_image() const { return shrunk(image_, fine_); }

  void draw(const Figure& figure, const Finish& finish, const Vec3& shift = {});

  // Calls visit(place, pixel) for each pixel.
  template <typename Visit>
  void each(Visit visit) {
    image_.each([&](int x, int y, Image::Pixel& pixel) { visit(place_of(x, y), pixel); });
  }

 private:
  Vec3 place_of(int x, int y) const { return Vec3(x + 0.5F, y + 0.5F, 0) * (1.0F / fine_); }

  Image image_;
  int fine_;
};

}  // namespace bulkhead::generator
