#include "mods/arena/mapbuilder/lighting.h"

#include <algorithm>
#include <cmath>

#include "shared/abi/contents.h"

namespace bulkhead::mapbuilder {
namespace {

constexpr float kSampleStep = 16;
constexpr int kUnlit = kSurfaceSky | kSurfaceWarp | kSurfaceTrans33 | kSurfaceTrans66;

// Four points in each sample soften the edges of shadows.
constexpr std::array<float, 2> kSubsamples[] = {{-6, -2}, {2, -6}, {6, 2}, {-2, 6}};

// The first sample's texture coordinate on `axis`, and how many there are, as renderers work them out.
std::pair<float, int> samples_along(const Polygon& polygon, const Vec3& axis) {
  float low = kFar, high = -kFar;
  for (const Vec3& point : polygon) {
    low = std::min(low, std::floor(dot(point, axis) / kSampleStep));
    high = std::max(high, std::ceil(dot(point, axis) / kSampleStep));
  }
  return {low * kSampleStep, static_cast<int>(high - low) + 1};
}

// Too much light keeps its hue.
void append_colour(Vec3 colour, Bytes& out) {
  colour = colour * (255 / std::max({255.0F, colour[0], colour[1], colour[2]}));
  for (const float part : colour.v) out.push_back(static_cast<std::uint8_t>(std::max(0.0F, part)));
}

}  // namespace

std::array<Vec3, 2> texture_axes(const HalfSpace& plane) {
  const int axis = major_axis(plane.normal);
  if (axis == 2) return {along(0), along(1, -1)};
  return {cross(along(2), along(axis, plane.normal[axis] < 0 ? -1 : 1)), along(2, -1)};
}

Lighting::Lighting(const Scene& scene, const Tree& world) : scene_(scene), world_(world) {
  for (const Face& face : world.faces) {
    if (scene.textures[face.texture].flags & kSurfaceSky) sky_.push_back(bounds(face.polygon));
  }
}

Bytes Lighting::lightmap(const Face& face, const Vec3& origin) const {
  const int flags = scene_.textures[face.texture].flags;
  if ((flags & kUnlit) || (scene_.lights.empty() && !scene_.sun && scene_.ambient == 0)) return {};
  const auto [right, down] = texture_axes(face.plane);
  const auto [left, columns] = samples_along(face.polygon, right);
  const auto [top, rows] = samples_along(face.polygon, down);
  if (flags & kSurfaceLight) return Bytes(3 * columns * rows, 255);

  const Vec3 normal = face.plane.normal, lift = origin + normal, middle = centre(face.polygon) + lift;
  const int axis = major_axis(normal);
  Bytes samples;
  for (int i = 0; i < columns * rows; ++i) {
    const int column = i % columns, row = i / columns;
    Vec3 sum;
    for (const auto& offset : kSubsamples) {
      Vec3 point =
          right * (left + kSampleStep * column + offset[0]) + down * (top + kSampleStep * row + offset[1]);
      point = point + along(axis, -face.plane.height(point) / normal[axis]) + lift;
      // A sample that overhangs the face may lie in a wall, or in the next room.
      if (const auto hit = world_.first_hit(middle, point); hit && *hit != middle)
        point = *hit + unit(middle - *hit) * 0.5F;
      sum = sum + light_at(point, normal);
    }
    append_colour(sum * (1.0F / std::size(kSubsamples)), samples);
  }
  return samples;
}

Vec3 Lighting::light_at(const Vec3& point, const Vec3& normal) const {
  // The side of a door that is buried now will show when it opens.
  if (world_.first_hit(point, point)) return Vec3{1, 1, 1} * scene_.ambient;
  Vec3 sum = scene_.ambient > 0 ? Vec3{1, 1, 1} * (scene_.ambient * openness(point, normal)) : Vec3{};
  for (const Light& light : scene_.lights) {
    const Vec3 ray = light.place - point;
    const float distance = length(ray), facing = dot(ray, normal);
    if (facing <= 0 || distance >= light.radius || world_.first_hit(point, light.place)) continue;
    // Half of the light ignores the angle, standing in for what the walls reflect.
    sum = sum + light.colour * ((1 - distance / light.radius) * (0.5F + 0.5F * facing / distance));
  }
  if (scene_.sun && dot(scene_.sun->place, normal) > 0 && sees_sun(point)) {
    sum = sum + scene_.sun->colour * dot(scene_.sun->place, normal);
  }
  return sum;
}

// From 1 in the open towards 0 in a corner.
float Lighting::openness(const Vec3& point, const Vec3& normal) const {
  constexpr float kReach = 64;
  const Vec3 u = unit(cross(normal, texture_axes({normal})[0])), v = cross(normal, u);
  float free = 0;
  for (const Vec3& aside : {u, -u, v, -v}) {
    const auto hit = world_.first_hit(point, point + (aside * 0.8F + normal * 0.6F) * kReach);
    free += hit ? length(*hit - point) : kReach;
  }
  const float share = free / (4 * kReach);
  return share * share;
}

bool Lighting::sees_sun(const Vec3& point) const {
  constexpr float kAcrossTheWorld = 16384;
  const auto hit = world_.first_hit(point, point + scene_.sun->place * kAcrossTheWorld);
  return hit && std::any_of(sky_.begin(), sky_.end(), [&](const Bounds& sky) {
           return meet(sky, {*hit, *hit});
         });
}

}  // namespace bulkhead::mapbuilder
