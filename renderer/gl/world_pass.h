#pragma once

#include "renderer/gl/stage.h"
#include "renderer/world/face_finder.h"
#include "renderer/world/lightmaps.h"
#include "renderer/world/surface_list.h"

namespace bulkhead::render {

struct Sky {
  Sky(const Device& device, const SkyBox& sides);

  Texture cube;
  float degrees_a_second = 0;
  Vec3 axis;
};

// Draws a map and its inline models. The vertices are sent once; a scene sends indexes and the light that
// changed.
class WorldPass {
 public:
  struct ModelEntity {
    const SceneEntity* entity;
    int model;
  };

  WorldPass(const Device& device, Images& images, WorldMesh mesh);

  const WorldMesh& mesh() const { return mesh_; }

  // One of these two comes before the three below. A rehearsal has one face of each material.
  void prepare(const Stage& stage, std::span<const ModelEntity> models);
  void prepare_rehearsal(const Stage& stage);
  void draw_opaque(const Stage& stage) const { draw(stage, surfaces_.opaque()); }
  // It lies behind all else, so it should come after all that is opaque.
  void draw_sky(const Stage& stage, const Sky& sky) const;
  void draw_translucent(const Stage& stage) const { draw(stage, surfaces_.translucent()); }

 private:
  void begin(const Stage& stage);
  void finish(const Stage& stage, std::span<const std::uint32_t> world_faces);
  void relight(const Stage& stage, std::span<const std::uint32_t> faces, const Stance& stance);
  void draw(const Stage& stage, std::span<const SurfaceList::Batch> batches) const;

  const WorldMesh mesh_;
  FaceFinder finder_{mesh_};
  Lightmaps lightmaps_{mesh_};
  SurfaceList surfaces_{mesh_};
  std::vector<ImageId> textures_;
  VertexArray layout_;
  Buffer vertices_, indexes_;
  Texture atlas_;
};

}  // namespace bulkhead::render
