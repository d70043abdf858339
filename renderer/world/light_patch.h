#pragma once

#include <optional>
#include <span>

#include "shared/base/result.h"
#include "shared/formats/bsp.h"
#include "shared/media/image.h"

namespace bulkhead::render {

// The grid of light samples that covers a face, 16 texels apart.
struct LightPatch {
  // A face that would need more gets a single sample, of full light. id's compiler stays within 18.
  static constexpr int kMaxSide = 512;

  // A face whose samples do not lie in the lighting lump gets full light.
  static LightPatch of(const bsp::Face<bsp::Qbsp>& face, std::span<const Vec3> corners,
                       const bsp::Texinfo& texinfo, const bsp::Plane& plane, std::size_t lighting_bytes);

  int sample_count() const { return size.width * size.height; }
  // The column and the row, with their fractions.
  std::array<float, 2> sample_at(const Vec3& point) const {
    return {dot(point, axes[0].direction) + axes[0].offset, dot(point, axes[1].direction) + axes[1].offset};
  }

  Size size;         // Zero for a face that takes no light.
  int x = 0, y = 0;  // In the atlas.
  std::array<bsp::Texinfo::Axis, 2> axes{};
  Vec3 first_point, column_step, row_step;  // Where the samples lie on the face's plane.

  // In the lighting lump, which has a grid of red, green and blue bytes for each style. None for full light.
  std::optional<std::uint32_t> offset;
  int style_count = 0;
  std::array<std::uint8_t, 4> styles{};
};

inline constexpr int kMaxAtlasSide = 4096;

// Gives each patch a place in the smallest square that holds them all, and returns its side.
Result<int> pack_into_atlas(std::span<LightPatch> patches);

}  // namespace bulkhead::render
