#include "mods/arena/generator/canvas.h"

#include <algorithm>
#include <cmath>

#include "mods/arena/mapbuilder/geometry.h"

namespace bulkhead::generator {
namespace {

float distance_to_line(const Vec3& point, const Vec3& from, const Vec3& to) {
  const Vec3 run = to - from;
  const float way = run == Vec3{} ? 0 : std::clamp(dot(point - from, run) / dot(run, run), 0.0F, 1.0F);
  return length(point - from - run * way);
}

// From 1 at no distance to 0 at `reach`.
float fading(float distance, float reach) {
  const float left = reach > 0 ? std::clamp(1 - distance / reach, 0.0F, 1.0F) : 0;
  return left * left;
}

// How much brighter a point is for lying on the bevel.
float relief(const Figure& figure, const Vec3& place, float distance, float bevel) {
  if (-distance >= std::abs(bevel)) return 1;
  const Vec3 towards_light{-0.05F, -0.085F, 0};
  const float facing = (figure.distance(place + towards_light) - distance) / length(towards_light);
  return 1 + 0.6F * (bevel > 0 ? facing : -facing) * std::min(2 + 2 * distance / std::abs(bevel), 1.0F);
}

}  // namespace

Figure Figure::rectangle(const Bounds& box, float corner_radius) {
  const Vec3 half = (box.maxs - box.mins) * 0.5F, middle = box.mins + half;
  return {box, [=](const Vec3& point) {
            const float x = std::abs(point[0] - middle[0]) - half[0] + corner_radius,
                        y = std::abs(point[1] - middle[1]) - half[1] + corner_radius;
            return length({std::max(x, 0.0F), std::max(y, 0.0F), 0}) + std::min(std::max(x, y), 0.0F) -
                   corner_radius;
          }};
}

Figure Figure::polygon(std::vector<Vec3> corners) {
  const Bounds box = mapbuilder::bounds(corners);
  return {box, [corners = std::move(corners)](const Vec3& point) {
            float nearest = mapbuilder::kFar;
            bool is_inside = false;
            for (std::size_t i = 0; i < corners.size(); ++i) {
              const Vec3 &from = corners[i], &to = corners[(i + 1) % corners.size()];
              nearest = std::min(nearest, distance_to_line(point, from, to));
              if ((from[1] > point[1]) != (to[1] > point[1]))
                is_inside ^= point[0] < lerp(from, to, (point[1] - from[1]) / (to[1] - from[1]))[0];
            }
            return is_inside ? -nearest : nearest;
          }};
}

Figure Figure::lines(std::vector<Vec3> ends, float radius) {
  const Bounds box = ends.empty() ? Bounds{} : mapbuilder::bounds(ends).grown(radius);
  return {box, [ends = std::move(ends), radius](const Vec3& point) {
            float nearest = mapbuilder::kFar;
            for (std::size_t i = 1; i < ends.size(); i += 2)
              nearest = std::min(nearest, distance_to_line(point, ends[i - 1], ends[i]));
            return nearest - radius;
          }};
}

// Clients draw no partly transparent pixels, so only what is already painted is blended with.
void Canvas::draw(const Figure& figure, const Finish& finish, const Vec3& shift) {
  const Bounds reach = figure.box.grown(std::max({1.5F * finish.shadow, finish.glow, finish.outline, 0.0F}));
  const Vec3 first = (reach.mins + shift) * fine_, last = (reach.maxs + shift) * fine_;
  const Vec3 shadow_shift = Vec3{0.25F, 0.5F, 0} * finish.shadow;
  for (int y = static_cast<int>(std::floor(first[1])); y < last[1]; ++y) {
    for (int x = static_cast<int>(std::floor(first[0])); x < last[0]; ++x) {
      const Vec3 place = place_of(x, y) - shift;
      const float distance = figure.distance(place), cover = std::clamp(0.5F - distance * fine_, 0.0F, 1.0F);
      Image::Pixel& pixel = image_.at(x, y);
      if (finish.outline > 0 && distance < finish.outline) pixel = Colour{};
      if (pixel && cover < 1) {
        if (finish.shadow > 0)
          pixel = *pixel * (1 - 0.6F * fading(figure.distance(place - shadow_shift), finish.shadow));
        pixel = *pixel + finish.colour * (0.6F * fading(distance, finish.glow));
      }
      if (cover == 0) continue;
      const Colour colour = finish.colour * relief(figure, place, std::min(distance, 0.0F), finish.bevel);
      if (pixel) {
        pixel = lerp(*pixel, colour, cover * finish.opacity);
      } else if (cover >= 0.5F) {
        pixel = colour;
      }
    }
  }
}

}  // namespace bulkhead::generator
