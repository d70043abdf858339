#pragma once

#include <string_view>
#include <vector>

#include "mods/arena/mapbuilder/geometry.h"
#include "shared/base/bytes.h"

namespace bulkhead::generator {

// Every skin is a chart of 16 by 16 swatches, and each polygon of a model takes one of them.
inline constexpr int kSwatchSize = 4;
inline constexpr int kSkinSize = 16 * kSwatchSize;

inline constexpr int kMaxModelVertices = 2048;

struct Mesh {
  struct Facet {
    std::vector<int> vertices;  // Clockwise.
    int swatch = 0;
  };
  std::vector<Facet> facets;
  std::vector<std::vector<Vec3>> frames;  // Each has every vertex.
};

Bytes encode_md2(const Mesh& mesh, std::string_view skin, int skin_count);

}  // namespace bulkhead::generator
