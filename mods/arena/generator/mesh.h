// A model, between its source and its files.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "mods/arena/generator/palette.h"
#include "mods/arena/mapbuilder/geometry.h"

namespace bulkhead::generator {

inline constexpr int kSkinSize = 256;
inline constexpr int kMaxModelVertices = 2048;
inline constexpr int kMaxModelTriangles = 4096;

struct Material {
  std::optional<Colour> colour;  // Without one, it takes the skin's paint.
  bool is_round = false;         // Its gentler edges are shaded as a curve.
  float glow = 0;                // From 0 to 1, how little it is shaded.
  float ribs = 0;                // The distance between grooves across X, or 0.
  float mottle = 0;
};

struct Mesh {
  struct Solid {
    mapbuilder::Volume volume;  // At rest.
    Material material;
  };
  struct Facet {
    std::size_t solid = 0, side = 0;
    std::vector<int> vertices;               // Those of the side's polygon, in order.
    std::vector<std::array<int, 2>> texels;  // For each vertex, its place on the skin.
  };
  std::vector<Solid> solids;
  std::vector<Facet> facets;
  std::vector<std::vector<Vec3>> frames;  // Each has every vertex.
};

}  // namespace bulkhead::generator
