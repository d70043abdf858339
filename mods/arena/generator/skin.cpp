#include "mods/arena/generator/skin.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace bulkhead::generator {
namespace {

using mapbuilder::Side;

// A facet's rectangle on the skin, with a margin of one texel.
struct Patch {
  Mesh::Facet* facet;
  const Side* side;
  Vec3 corner, right, down;  // In the model.
  Vec3 size;
  int x = 0, y = 0, width = 0, height = 0;
};

// It lies along the facet's longest edge.
Patch patch_for(Mesh::Facet& facet, const Side& side) {
  const mapbuilder::Polygon& polygon = side.polygon;
  Vec3 longest;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 edge = polygon[(i + 1) % polygon.size()] - polygon[i];
    if (length(edge) > length(longest)) longest = edge;
  }
  const Vec3 right = normalized(longest), down = cross(side.plane.normal, right);
  mapbuilder::Polygon flat;
  for (const Vec3& point : polygon) flat.emplace_back(dot(point, right), dot(point, down), 0);
  const Bounds box = mapbuilder::bounds(flat);
  return {&facet, &side, right * box.mins[0] + down * box.mins[1] + side.plane.normal * side.plane.dist,
          right,  down,  box.maxs - box.mins};
}

// Fills rows, at `density` texels a unit. The top row stays empty. Returns whether all fit.
bool arrange(std::vector<Patch>& patches, float density) {
  int x = 0, y = 1, bottom = 1;
  for (Patch& patch : patches) {
    patch.width = static_cast<int>(std::min<float>(std::ceil(patch.size[0] * density), kSkinSize - 3)) + 3;
    patch.height = static_cast<int>(std::min<float>(std::ceil(patch.size[1] * density), kSkinSize)) + 3;
    if (x + patch.width > kSkinSize) std::tie(x, y) = std::pair(0, bottom);
    patch.x = std::exchange(x, x + patch.width);
    patch.y = y;
    bottom = std::max(bottom, y + patch.height);
  }
  return bottom <= kSkinSize;
}

// Negative inside.
float distance_to(const mapbuilder::Volume& volume, const Vec3& point) {
  float farthest = -mapbuilder::kFar;
  for (const Side& side : volume) farthest = std::max(farthest, side.plane.height(point));
  return farthest;
}

// How a point of one facet is lit.
class Shader {
 public:
  struct Shade {
    float diffuse, sheen;
  };

  Shader(const Mesh& mesh, const Patch& patch, float texel)
      : solid_(mesh.solids[patch.facet->solid]), side_(*patch.side), texel_(texel) {
    const Bounds reach = mapbuilder::bounds(side_.polygon).grown(2 * kCrevice * texel);
    for (const Mesh::Solid& other : mesh.solids) {
      const bool casts_shade = &other != &solid_ && other.material.glow == 0;
      if (casts_shade && reach.touches(mapbuilder::bounds(corners(other.volume))))
        near_.push_back(&other.volume);
    }
    const Bounds box = mapbuilder::bounds(corners(solid_.volume));
    const Vec3 size = box.maxs - box.mins;
    curve_ = 0.06F * std::max({std::min({size[0], size[1], size[2]}), size[1], texel});
  }

  Shade at(const Vec3& point) const {
    const Material& material = solid_.material;
    Vec3 normal = side_.plane.normal;
    float to_edge = mapbuilder::kFar;
    for (const Side& other : solid_.volume) {
      if (&other == &side_) continue;
      const float agreement = dot(other.plane.normal, side_.plane.normal),
                  depth = std::max(-other.plane.height(point), 0.0F);
      if (material.is_round && agreement > 0.6F) {
        normal = normal + other.plane.normal * std::exp(-depth / curve_);
      } else if (agreement < 0.99F && agreement > -0.99F) {
        to_edge = std::min(to_edge, depth / std::sqrt(1 - agreement * agreement));
      }
    }
    normal = normalized(normal);

    const float reach = kCrevice * texel_;
    float open = 1;
    for (const mapbuilder::Volume* other : near_)
      open *= std::clamp(0.55F + 0.45F * distance_to(*other, point + normal * reach) / reach, 0.45F, 1.0F);
    open = std::max(open, 0.35F);
    if (material.ribs > 0 && std::abs(std::remainder(point[0], material.ribs)) < material.ribs / 5)
      open *= 0.4F;

    const float dirt = fractal_noise(point * (0.12F / texel_), kSkinSize, kSkinSize, 3);
    const float wear = std::clamp(1 - to_edge / (1.2F * texel_), 0.0F, 1.0F) * (0.7F + 0.6F * dirt);
    const Vec3 upper{normal[0], std::abs(normal[1]), normal[2]};  // Both flanks shine alike.
    const float gloss = std::pow(std::max(dot(upper, normalized({-0.1F, 0.6F, 0.8F})), 0.0F), 14.0F);
    const float diffuse = (0.8F + 0.25F * normal[2] + 0.25F * wear) * open;
    return {(diffuse + (1 - diffuse) * material.glow) * (1 + material.mottle * dirt),
            ((material.is_round ? 26 : 8) * gloss + 24 * wear) * open * (1 - material.glow)};
  }

 private:
  static constexpr float kCrevice = 3;  // Texels.

  const Mesh::Solid& solid_;
  const Side& side_;
  float texel_, curve_ = 0;
  std::vector<const mapbuilder::Volume*> near_;
};

}  // namespace

Skin::Skin(Mesh& mesh) : texels_(kSkinSize * kSkinSize) {
  std::vector<Patch> patches;
  patches.reserve(mesh.facets.size());
  for (Mesh::Facet& facet : mesh.facets)
    patches.push_back(patch_for(facet, mesh.solids[facet.solid].volume[facet.side]));
  // Mipmaps mix neighbours, so the paint is kept together.
  const auto rank = [&](const Patch& patch) {
    return std::pair(mesh.solids[patch.facet->solid].material.colour.has_value(), patch.size[1]);
  };
  std::stable_sort(patches.begin(), patches.end(),
                   [&](const Patch& a, const Patch& b) { return rank(a) < rank(b); });
  float density = 16;
  while (!arrange(patches, density)) density *= 0.95F;

  for (const Patch& patch : patches) {
    const Vec3 right = patch.right * (patch.size[0] / (patch.width - 3)),
               down = patch.down * (patch.size[1] / (patch.height - 3));
    for (const Vec3& point : patch.side->polygon) {
      const auto steps = [&](const Vec3& step) {
        return static_cast<int>(std::lround(dot(point - patch.corner, step) / dot(step, step)));
      };
      patch.facet->texels.push_back({patch.x + 1 + steps(right), patch.y + 1 + steps(down)});
    }
    const Shader shader(mesh, patch, 1 / density);
    const std::optional<Colour>& colour = mesh.solids[patch.facet->solid].material.colour;
    for (int y = 0; y < patch.height; ++y) {
      for (int x = 0; x < patch.width; ++x) {
        const auto [diffuse, sheen] = shader.at(patch.corner + right * (x - 1) + down * (y - 1));
        texels_[(patch.y + y) * kSkinSize + patch.x + x] = {
            colour.value_or(Colour{}) * diffuse + Colour{1, 1, 1} * sheen, colour ? 0 : diffuse};
      }
    }
  }
}

Image Skin::painted(const Colour& paint) const {
  Image image(kSkinSize, kSkinSize);
  image.each([&](int x, int y, Image::Pixel& pixel) {
    const Texel& texel = texels_[y * kSkinSize + x];
    const bool is_unused = texel.colour == Colour{} && texel.paint == 0;
    pixel = is_unused && x > 0 ? image.at(x - 1, y) : texel.colour + paint * texel.paint;
  });
  return image;
}

}  // namespace bulkhead::generator
