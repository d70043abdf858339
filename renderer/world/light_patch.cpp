#include "renderer/world/light_patch.h"

#include <stb_rect_pack.h>

#include <algorithm>
#include <limits>
#include <vector>

namespace bulkhead::render {
namespace {

constexpr float kTexelsBetweenSamples = 16;
constexpr std::uint8_t kNoStyle = 255;

struct Run {
  double first, count;
};

// The file does not say how many samples a face has, so this must round as the compiler did: once, from a
// wider type.
Run samples_along(const bsp::Texinfo::Axis& axis, std::span<const Vec3> corners) {
  double low = std::numeric_limits<double>::infinity(), high = -low;
  for (const Vec3& corner : corners) {
    double texel = axis.offset;
    for (int i = 0; i < 3; ++i) texel += double{corner[i]} * axis.direction[i];
    if (!(std::abs(texel) < std::numeric_limits<float>::max())) return {0, 0};
    low = std::min<double>(low, static_cast<float>(texel));
    high = std::max<double>(high, static_cast<float>(texel));
  }
  const double first = std::floor(low / kTexelsBetweenSamples);
  return {first, std::ceil(high / kTexelsBetweenSamples) - first + 1};
}

// Inverts the matrix whose rows are the two axes and the normal.
void find_points(LightPatch& patch, const bsp::Plane& plane) {
  const Vec3& across = patch.axes[0].direction;
  const Vec3& down = patch.axes[1].direction;
  const float determinant = dot(across, cross(down, plane.normal));
  if (determinant == 0) return;
  patch.column_step = cross(down, plane.normal) * (1 / determinant);
  patch.row_step = cross(plane.normal, across) * (1 / determinant);
  patch.first_point = cross(across, down) * (plane.dist / determinant) -
                      patch.column_step * patch.axes[0].offset - patch.row_step * patch.axes[1].offset;
}

}  // namespace

LightPatch LightPatch::of(const bsp::Face<bsp::Qbsp>& face, std::span<const Vec3> corners,
                          const bsp::Texinfo& texinfo, const bsp::Plane& plane, std::size_t lighting_bytes) {
  LightPatch patch;
  patch.size = {1, 1};
  patch.first_point = corners[0];
  const Run runs[] = {samples_along(texinfo.axes[0], corners), samples_along(texinfo.axes[1], corners)};
  if (std::ranges::any_of(runs, [](Run run) { return run.count < 1 || run.count > kMaxSide; })) return patch;

  patch.size = {static_cast<int>(runs[0].count), static_cast<int>(runs[1].count)};
  for (int i = 0; i < 2; ++i) {
    patch.axes[i] = {texinfo.axes[i].direction * (1 / kTexelsBetweenSamples),
                     texinfo.axes[i].offset / kTexelsBetweenSamples - static_cast<float>(runs[i].first)};
  }
  find_points(patch, plane);

  const std::size_t styles = std::ranges::find(face.light_styles, kNoStyle) - face.light_styles.begin();
  if (face.lighting >= 0 && lighting_bytes > 0 &&
      face.lighting + styles * 3 * patch.sample_count() <= lighting_bytes) {
    patch.offset = face.lighting;
    patch.style_count = static_cast<int>(styles);
    patch.styles = face.light_styles;
  }
  return patch;
}

Result<int> pack_into_atlas(std::span<LightPatch> patches) {
  std::vector<stbrp_rect> rects;
  std::int64_t samples = 0;
  for (const LightPatch& patch : patches) {
    stbrp_rect& rect = rects.emplace_back();
    rect.w = patch.size.width;
    rect.h = patch.size.height;
    samples += patch.sample_count();
  }
  if (rects.empty()) return 1;
  for (int side = 64; side <= kMaxAtlasSide; side *= 2) {
    if (samples > side * side) continue;
    stbrp_context packer;
    std::vector<stbrp_node> skyline(side);
    stbrp_init_target(&packer, side, side, skyline.data(), side);
    if (stbrp_pack_rects(&packer, rects.data(), static_cast<int>(rects.size())) == 0) continue;
    for (std::size_t i = 0; i < patches.size(); ++i) {
      patches[i].x = rects[i].x;
      patches[i].y = rects[i].y;
    }
    return side;
  }
  return fail("the map's {} samples of light do not fit in {} by {}", samples, kMaxAtlasSide, kMaxAtlasSide);
}

}  // namespace bulkhead::render
