#include "mods/arena/mapbuilder/lighting.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "shared/abi/contents.h"
#include "shared/math/angles.h"

namespace bulkhead::mapbuilder {
namespace {

constexpr float kSampleStep = 16;
constexpr float kAcrossTheWorld = 16384;
constexpr std::size_t kMaxStyles = 4;
constexpr int kUnlit = kSurfaceSky | kSurfaceWarp | kSurfaceTrans33 | kSurfaceTrans66;

// Four points in each sample soften the edges of shadows.
constexpr std::array<float, 2> kSubsamples[] = {{-6, -2}, {2, -6}, {6, 2}, {-2, 6}};

// Directions about +Z, on a spiral. They crowd towards the pole as the light that a surface takes does.
constexpr int kRays = 40;
const std::array<Vec3, kRays> kHemisphere = [] {
  constexpr float kGoldenAngle = 137.50776F;
  std::array<Vec3, kRays> rays;
  for (int i = 0; i < kRays; ++i) {
    const float share = (i + 0.5F) / kRays, aside = std::sqrt(share);
    const SinCos turn = SinCos::of(kGoldenAngle * i);
    rays[i] = {aside * turn.cos, aside * turn.sin, std::sqrt(1 - share)};
  }
  return rays;
}();

// Where the first sample lies along `axis`, and how many there are, as renderers work them out.
std::pair<float, int> samples_along(const Polygon& polygon, const TextureAxis& axis) {
  float low = kFar, high = -kFar;
  for (const Vec3& point : polygon) {
    const float place = (dot(point, axis.direction) + axis.offset) / kSampleStep;
    low = std::min(low, std::floor(place));
    high = std::max(high, std::ceil(place));
  }
  return {low * kSampleStep - axis.offset, static_cast<int>(high - low) + 1};
}

// Too much light keeps its hue.
void append_colour(Vec3 colour, Bytes& out) {
  colour = colour * (255 / std::max({255.0F, colour[0], colour[1], colour[2]}));
  for (const float part : colour.v) out.push_back(static_cast<std::uint8_t>(std::max(0.0F, part)));
}

std::array<Vec3, 2> upright_axes(const Vec3& normal) {
  const int axis = major_axis(normal);
  if (axis == 2) return {along(0), along(1, -1)};
  return {cross(along(2), along(axis, normal[axis] < 0 ? -1 : 1)), along(2, -1)};
}

std::array<Vec3, 2> tangents(const Vec3& normal) {
  const Vec3 u = unit(cross(normal, upright_axes(normal)[0]));
  return {u, cross(normal, u)};
}

}  // namespace

std::array<TextureAxis, 2> texture_axes(const Texture& texture, const HalfSpace& plane) {
  const auto [right, down] = upright_axes(plane.normal);
  const auto from_corner = [&](const Vec3& direction) {
    return TextureAxis{direction,
                       0 - std::min(dot(texture.frame.mins, direction), dot(texture.frame.maxs, direction))};
  };
  if (texture.is_sideways) return {from_corner(down), from_corner(right)};
  return {from_corner(right), from_corner(down)};
}

Lighting::Lighting(const Scene& scene, const Tree& world) : scene_(scene), world_(world) {
  for (const Face& face : world.faces) {
    if (scene.textures[face.texture].flags & kSurfaceSky) sky_.push_back(bounds(face.polygon));
  }
}

Lightmap Lighting::lightmap(const Face& face, const Vec3& origin) {
  const Texture& texture = scene_.textures[face.texture];
  const bool is_dark =
      scene_.lights.empty() && !scene_.sun && scene_.ambient == 0 && scene_.skylight == Vec3{};
  if ((texture.flags & kUnlit) || is_dark) return {};
  const auto [right, down] = texture_axes(texture, face.plane);
  const auto [left, columns] = samples_along(face.polygon, right);
  const auto [top, rows] = samples_along(face.polygon, down);
  const int count = columns * rows;
  if (texture.flags & kSurfaceLight) return {{0}, Bytes(3 * count, 255)};

  const Vec3 normal = face.plane.normal, lift = origin + normal, middle = centre(face.polygon) + lift;
  const int axis = major_axis(normal);
  std::map<std::uint8_t, std::vector<Vec3>> layers;  // By style.
  const auto add = [&](std::uint8_t style, int sample, const Vec3& light) {
    Vec3& sum = layers.try_emplace(style, count).first->second[sample];
    sum = sum + light * (1.0F / std::size(kSubsamples));
  };
  for (int i = 0; i < count; ++i) {
    const int column = i % columns, row = i / columns;
    std::optional<Vec3> gathered;  // It varies slowly, so one point stands for all four.
    for (const auto& offset : kSubsamples) {
      Vec3 point = right.direction * (left + kSampleStep * column + offset[0]) +
                   down.direction * (top + kSampleStep * row + offset[1]);
      point = point + along(axis, -face.plane.height(point) / normal[axis]) + lift;
      // A sample that overhangs the face may lie in a wall, or in the next room.
      if (const auto hit = world_.first_hit(middle, point); hit && hit->point != middle)
        point = hit->point + unit(middle - hit->point) * 0.5F;
      // The side of a door that is buried now will show when it opens.
      if (world_.first_hit(point, point)) {
        add(0, i, Vec3{1, 1, 1} * scene_.ambient);
        continue;
      }
      if (!gathered) gathered = gathered_light(point, normal);
      add(0, i, *gathered + ambient_light(point, normal) + sunlight(point, normal));
      for (const Light& light : scene_.lights) {
        if (const Vec3 share = lamplight(light, point, normal); share != Vec3{}) add(light.style, i, share);
      }
    }
  }

  Lightmap result;
  for (const auto& [style, layer] : layers) {
    if (result.styles.size() == kMaxStyles) break;
    result.styles.push_back(style);
    for (const Vec3& sample : layer) append_colour(sample, result.samples);
  }
  return result;
}

Vec3 Lighting::lamplight(const Light& light, const Vec3& point, const Vec3& normal) const {
  const Vec3 ray = light.place - point;
  const float facing = dot(ray, normal);
  if (facing <= 0 || light.radius <= 0 || dot(ray, ray) >= light.radius * light.radius) return {};
  const float distance = length(ray), ahead = light.aim == Vec3{} ? 1 : -dot(ray, light.aim) / distance;
  if (ahead <= 0 || world_.first_hit(point, light.place)) return {};
  // Half of the light ignores the angle, standing in for the lamp's size.
  return light.colour * (std::pow(1 - distance / light.radius, scene_.falloff) *
                         (0.5F + 0.5F * facing / distance) * ahead * ahead);
}

Vec3 Lighting::sunlight(const Vec3& point, const Vec3& normal) const {
  if (!scene_.sun || dot(scene_.sun->place, normal) <= 0) return {};
  const auto hit = world_.first_hit(point, point + scene_.sun->place * kAcrossTheWorld);
  return hit && is_sky(hit->point) ? scene_.sun->colour * dot(scene_.sun->place, normal) : Vec3{};
}

// Full in the open, and fading in a corner.
Vec3 Lighting::ambient_light(const Vec3& point, const Vec3& normal) const {
  constexpr float kReach = 64;
  if (scene_.ambient <= 0) return {};
  const auto [u, v] = tangents(normal);
  float free = 0;
  for (const Vec3& aside : {u, -u, v, -v}) {
    const auto hit = world_.first_hit(point, point + (aside * 0.8F + normal * 0.6F) * kReach);
    free += hit ? length(hit->point - point) : kReach;
  }
  const float share = free / (4 * kReach);
  return Vec3{1, 1, 1} * (scene_.ambient * share * share);
}

// What comes from the sky and from other surfaces. Those that are very near count for less, which darkens
// corners.
Vec3 Lighting::gathered_light(const Vec3& point, const Vec3& normal) {
  constexpr float kNear = 48;
  if (scene_.bounce == Vec3{} && scene_.skylight == Vec3{}) return {};
  const auto [u, v] = tangents(normal);
  Vec3 sum;
  for (const Vec3& ray : kHemisphere) {
    const auto hit =
        world_.first_hit(point, point + (u * ray[0] + v * ray[1] + normal * ray[2]) * kAcrossTheWorld);
    if (!hit || hit->normal == Vec3{}) continue;
    sum = sum + (is_sky(hit->point)
                     ? scene_.skylight
                     : reflected_light(*hit) * std::min(length(hit->point - point) / kNear, 1.0F));
  }
  return sum * (1.0F / kRays);
}

// The first point that is asked for stands for its patch: all that faces its way in a cell of a grid.
Vec3 Lighting::reflected_light(const Hit& hit) {
  constexpr float kCell = 32, kBrightest = 300;
  const Vec3 point = hit.point + hit.normal;
  const int axis = major_axis(hit.normal);
  std::uint64_t key = 2 * axis + (hit.normal[axis] < 0);
  for (const float coordinate : point.v)
    key = key << 16 | static_cast<std::uint64_t>((coordinate + kAcrossTheWorld) / kCell);
  const auto [patch, is_new] = patches_.try_emplace(key);
  if (is_new) {
    Vec3 sum = sunlight(point, hit.normal) + scene_.skylight * 0.25F;
    for (const Light& light : scene_.lights) sum = sum + lamplight(light, point, hit.normal);
    // A few rays that strike a very bright spot would speckle the map.
    for (int part = 0; part < 3; ++part)
      patch->second[part] = std::min(sum[part], kBrightest) * scene_.bounce[part];
  }
  return patch->second;
}

bool Lighting::is_sky(const Vec3& point) const {
  return std::any_of(sky_.begin(), sky_.end(), [&](const Bounds& sky) { return meet(sky, {point, point}); });
}

}  // namespace bulkhead::mapbuilder
