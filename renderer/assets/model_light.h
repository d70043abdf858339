#pragma once

#include "renderer/api/scene.h"

namespace bulkhead::render {

// The colour that multiplies an entity's skin, or that of its shell: `ambient` as its flags change it.
Vec3 entity_light(const SceneEntity& entity, const Scene& scene, const Vec3& ambient);

}  // namespace bulkhead::render
