#pragma once

#include <optional>

#include "shared/math/bounds.h"
#include "shared/media/model_files.h"

namespace bulkhead::render {

// An MD2 as a GPU takes it. The file indexes positions and texels apart; here each pair of them is a corner.
struct ModelMesh {
  struct Corner {
    std::array<std::uint8_t, 4> position;  // The fourth numbers only pad.
    std::array<std::int8_t, 4> normal;
  };

  struct Frame {
    Vec3 scale, offset;

    Bounds bounds() const { return {offset, offset + scale * 255}; }
  };

  // None if it would take more than `max_bytes`.
  static std::optional<ModelMesh> of(const Md2& model, std::size_t max_bytes);

  std::size_t bytes() const;

  std::vector<std::uint16_t> indexes;
  std::vector<std::array<float, 2>> skin_points;  // One for each corner, from 0 to 1.
  std::vector<Frame> frames;
  std::vector<Corner> corners;  // All of the first frame, then all of the next.
};

// An octahedron, to stand for a model that is missing.
Md2 placeholder_model();

}  // namespace bulkhead::render
