#pragma once

#include "renderer/common/numbers.h"
#include "renderer/gl/images.h"
#include "renderer/gl/programs.h"
#include "shared/abi/appearance.h"

namespace bulkhead::render {

// What the passes of one scene share. All but `scene` has been made fit for use.
struct Stage {
  Device& device;
  const Programs& programs;
  Images& images;
  const Scene& scene;
  Camera camera;
  PixelBox viewport;
  float intensity;
  std::vector<DynamicLight> lights;
  bool is_rehearsal = false;  // Nobody will see it.
};

inline bool has_flag(const SceneEntity& entity, std::uint32_t flags) { return (entity.flags & flags) != 0; }

inline float alpha_of(const SceneEntity& entity) {
  return has_flag(entity, kRenderTranslucent) ? bounded(entity.alpha, 0, 1) : 1;
}

}  // namespace bulkhead::render
