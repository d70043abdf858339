// Light styles and dynamic lights are summed here, a sample at a time, and only for the faces in view whose
// light has changed. A pixel then costs one look into the atlas, however many lights there are.
#pragma once

#include "renderer/api/scene.h"
#include "renderer/world/mesh.h"

namespace bulkhead::render {

using LightStyles = decltype(Scene::light_styles);

// Remembers what each patch of the atlas was last made from.
class Lightmaps {
 public:
  // The light that a byte of 255 stands for, where 1 is normal.
  static constexpr float kRange = 2;
  // Samples times lights, in one scene. Past it, faces go without dynamic light.
  static constexpr std::int64_t kMaxWork = 1 << 22;

  explicit Lightmaps(const WorldMesh& mesh);

  void begin_scene(const LightStyles& styles);

  // New pixels for the face's patch, valid until the next call; or none if the last ones are still right. The
  // lights are in the space of the face's model.
  std::span<const Rgba> refresh(std::uint32_t face, std::span<const DynamicLight> lights);

 private:
  struct Recipe {
    std::array<float, 4> styles{};
    bool reusable = false;
  };

  void sum_styles(const LightPatch& patch, const Recipe& recipe);
  void add(const DynamicLight& light, const WorldMesh::Face& face, const LightPatch& patch);

  const WorldMesh& mesh_;
  std::vector<Recipe> recipes_;
  LightStyles styles_{};
  std::int64_t work_left_ = 0;
  std::vector<const DynamicLight*> near_;
  std::vector<Vec3> sums_;
  std::vector<Rgba> pixels_;
};

// The map's light on the floor under a point, where 1 is normal. A map without light gives that everywhere.
Vec3 light_under(const WorldMesh& mesh, const LightStyles& styles, const Vec3& point);

}  // namespace bulkhead::render
