#pragma once

#include "renderer/gl/models.h"
#include "renderer/gl/stage.h"

namespace bulkhead::render {

// Whether any of it may be in view.
bool is_in_view(const Stage& stage, const SceneEntity& entity, const MeshModel& model);

// Draws an MD2 in one call, with the light that falls where it stands. The vertex shader mixes the two
// frames.
void draw_mesh(const Stage& stage, const SceneEntity& entity, const MeshModel& model, const Vec3& ambient);

}  // namespace bulkhead::render
