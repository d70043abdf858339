#pragma once

#include "renderer/common/camera.h"
#include "renderer/world/mesh.h"

namespace bulkhead::render {

// The world, or an inline model as one entity shows it.
struct Instance {
  Stance stance;
  std::uint32_t frame = 0;  // Of its animated textures.
  float alpha = 1;
};

// Sorts the faces of one scene into few draw calls. The vertices stay where they are; it only lists indexes.
class SurfaceList {
 public:
  // Faces past this are left out.
  static constexpr std::size_t kMaxIndexes = 1 << 23;

  struct Batch {
    std::uint32_t instance, material;
    std::uint32_t first_index, index_count;
  };

  explicit SurfaceList(const WorldMesh& mesh) : mesh_(mesh), faces_by_material_(mesh.materials.size()) {}

  void clear();
  // Inline models come first, as a door hides much of the world.
  void add_model(const Instance& model, std::span<const std::uint32_t> faces);
  // Completes the list. The faces are from front to back.
  void add_world(const Instance& world, std::span<const std::uint32_t> faces, const Vec3& eye);

  std::span<const Instance> instances() const { return instances_; }
  std::span<const std::uint32_t> indexes() const { return indexes_; }
  // A batch for each material, nearest first, so that the depth test saves most of the hidden pixels.
  std::span<const Batch> opaque() const { return opaque_; }
  std::span<const Batch> sky() const { return sky_; }
  // From back to front.
  std::span<const Batch> translucent() const { return translucent_; }

 private:
  struct Pane {
    std::uint32_t instance, face;
    Vec3 centre;
  };

  // Lists all but the translucent faces, which it adds to `panes`.
  void add(const Instance& instance, std::span<const std::uint32_t> faces, std::vector<Pane>& panes);
  void append(std::vector<Batch>& batches, std::uint32_t instance, std::uint32_t face);

  const WorldMesh& mesh_;
  std::vector<Instance> instances_;
  std::vector<std::uint32_t> indexes_;
  std::vector<Batch> opaque_, sky_, translucent_;
  std::vector<Pane> model_panes_, world_panes_;
  std::vector<std::vector<std::uint32_t>> faces_by_material_;
  std::vector<std::uint32_t> materials_met_;
};

}  // namespace bulkhead::render
