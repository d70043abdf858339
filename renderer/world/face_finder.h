#pragma once

#include "renderer/common/camera.h"
#include "renderer/world/mesh.h"

namespace bulkhead::render {

// Finds the faces that a camera may see. Each result is valid until the next call.
class FaceFinder {
 public:
  using AreaBits = decltype(Scene::area_bits);

  explicit FaceFinder(const WorldMesh& mesh);

  // From front to back. From inside a wall, the PVS and the areas hide nothing.
  std::span<const std::uint32_t> in_world(const Camera& camera, const AreaBits& areas);
  std::span<const std::uint32_t> in_model(const Camera& camera, const WorldMesh::Part& model,
                                          const Stance& stance);

 private:
  bool is_open(const Geometry::Leaf& leaf) const;
  bool mark_open(NodeRef ref);
  void walk(const Camera& camera, NodeRef ref, Camera::Sides sides);

  const WorldMesh& mesh_;
  const Geometry& tree_;
  Bytes clusters_, next_clusters_;
  AreaBits areas_{};
  std::vector<bool> open_nodes_;            // Whether any leaf under it is in those clusters and areas.
  std::vector<std::uint64_t> last_seen_;    // For each face, the last walk that met one of its leaves.
  std::vector<std::uint64_t> last_walked_;  // For each leaf.
  std::uint64_t walks_ = 0;
  std::vector<std::uint32_t> found_;
};

}  // namespace bulkhead::render
