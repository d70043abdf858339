#include "renderer/world/lightmaps.h"

#include <algorithm>

#include "renderer/common/colour.h"
#include "renderer/common/numbers.h"

namespace bulkhead::render {
namespace {

// A dynamic light fades out this far short of its radius.
constexpr float kFalloffMargin = 52;
// It shines as if it were this much higher, or one that lies on the floor would not light it.
constexpr float kLift = 32;

float usable_style(float value) { return bounded(value, 0, 16); }

// From 0 to 255.
Vec3 stored_sample(const WorldMesh& mesh, const LightPatch& patch, int layer, int sample) {
  const std::uint8_t* const rgb = &mesh.lighting[*patch.offset + 3 * (layer * patch.sample_count() + sample)];
  return Vec3(rgb[0], rgb[1], rgb[2]);
}

bool reaches(const DynamicLight& light, const WorldMesh::Face& face) {
  const float reach = light.radius - kFalloffMargin;
  const float height = face.height_of(light.origin);
  return height >= 0 && height < reach && face.bounds.grown(reach).touches(light.origin, light.origin);
}

// Follows a line down the tree to the first lit face that it meets.
struct Plumb {
  const WorldMesh& mesh;
  const LightStyles& styles;
  int faces_left = 4096;  // Real maps need tens.

  std::optional<Vec3> drop(NodeRef ref, const Vec3& from, const Vec3& to) {
    if (is_leaf(ref) || faces_left <= 0) return std::nullopt;
    const Geometry::Node& node = mesh.map->geometry().nodes[ref];
    const float start = dot(node.normal, from) - node.dist;
    const float end = dot(node.normal, to) - node.dist;
    const int side = start < 0 ? Geometry::kBack : Geometry::kFront;
    if ((start < 0) == (end < 0)) return drop(node.children[side], from, to);

    const Vec3 crossing = lerp(from, to, start / (start - end));
    if (const auto light = drop(node.children[side], from, crossing)) return light;
    const WorldMesh::Part& part = mesh.nodes[ref];
    --faces_left;
    for (std::uint32_t i = 0; i < part.face_count && faces_left > 0; ++i, --faces_left) {
      if (const auto light = light_on(mesh.patches[part.first_face + i], crossing)) return light;
    }
    return drop(node.children[1 - side], crossing, to);
  }

  std::optional<Vec3> light_on(const LightPatch& patch, const Vec3& point) const {
    const auto [column, row] = patch.sample_at(point);
    if (!(column >= 0 && row >= 0 && column <= patch.size.width - 1 && row <= patch.size.height - 1)) {
      return std::nullopt;
    }
    const int sample = static_cast<int>(row) * patch.size.width + static_cast<int>(column);
    Vec3 sum;
    for (int layer = 0; layer < patch.style_count; ++layer) {
      sum =
          sum + stored_sample(mesh, patch, layer, sample) * (usable_style(styles[patch.styles[layer]]) / 255);
    }
    return sum;
  }
};

}  // namespace

Lightmaps::Lightmaps(const WorldMesh& mesh) : mesh_(mesh), recipes_(mesh.faces.size()) {}

void Lightmaps::begin_scene(const LightStyles& styles) {
  std::ranges::transform(styles, styles_.begin(), usable_style);
  work_left_ = kMaxWork;
}

std::span<const Rgba> Lightmaps::refresh(std::uint32_t number, std::span<const DynamicLight> lights) {
  const LightPatch& patch = mesh_.patches[number];
  const WorldMesh::Face& face = mesh_.faces[number];
  if (patch.sample_count() == 0) return {};

  near_.clear();
  for (const DynamicLight& light : lights) {
    if (work_left_ <= 0 || !reaches(light, face)) continue;
    near_.push_back(&light);
    work_left_ -= patch.sample_count();
  }
  Recipe recipe{{}, near_.empty()};
  for (int layer = 0; layer < patch.style_count; ++layer) recipe.styles[layer] = styles_[patch.styles[layer]];
  Recipe& last = recipes_[number];
  if (last.reusable && recipe.reusable && last.styles == recipe.styles) return {};
  last = recipe;

  sum_styles(patch, recipe);
  for (const DynamicLight* light : near_) add(*light, face, patch);

  pixels_.resize(sums_.size());
  std::ranges::transform(sums_, pixels_.begin(), [](const Vec3& sum) {
    return Rgba{to_byte(sum[0] / kRange), to_byte(sum[1] / kRange), to_byte(sum[2] / kRange)};
  });
  return pixels_;
}

void Lightmaps::sum_styles(const LightPatch& patch, const Recipe& recipe) {
  sums_.assign(patch.sample_count(), patch.offset ? Vec3{} : Vec3{1, 1, 1});
  for (int layer = 0; layer < patch.style_count; ++layer) {
    const float scale = recipe.styles[layer] / 255;
    for (int sample = 0; sample < patch.sample_count(); ++sample) {
      sums_[sample] = sums_[sample] + stored_sample(mesh_, patch, layer, sample) * scale;
    }
  }
}

void Lightmaps::add(const DynamicLight& light, const WorldMesh::Face& face, const LightPatch& patch) {
  const float reach = light.radius - kFalloffMargin;
  const float height = face.height_of(light.origin);
  const float lifted = height + kLift;
  Vec3* sum = sums_.data();
  for (int row = 0; row < patch.size.height; ++row) {
    Vec3 away = patch.first_point + patch.row_step * row - light.origin;
    for (int column = 0; column < patch.size.width; ++column, ++sum, away = away + patch.column_step) {
      const float squared = dot(away, away);
      if (!(squared < reach * reach)) continue;
      const float cosine = lifted / std::sqrt(squared - height * height + lifted * lifted);
      *sum = *sum + light.colour * ((reach - std::sqrt(squared)) * cosine / 256);
    }
  }
}

Vec3 light_under(const WorldMesh& mesh, const LightStyles& styles, const Vec3& point) {
  constexpr float kDepth = 2048;
  if (mesh.lighting.empty()) return {1, 1, 1};
  Plumb plumb{mesh, styles};
  return plumb.drop(mesh.map->model(0).headnode, point, point - Vec3{0, 0, kDepth}).value_or(Vec3{});
}

}  // namespace bulkhead::render
