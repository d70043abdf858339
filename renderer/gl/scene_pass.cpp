#include "renderer/gl/scene_pass.h"

#include <algorithm>

#include "renderer/common/lights.h"
#include "renderer/gl/mesh_pass.h"

namespace bulkhead::render {

void ScenePass::draw(const Stage& stage, WorldPass* world, const Sky* sky) {
  sort_entities(stage);
  if (world != nullptr) world->prepare(stage, inline_models_);
  draw_in_order(stage, world, sky);
}

void ScenePass::rehearse(const Stage& stage, WorldPass& world, const Sky* sky) {
  sort_entities(stage);
  world.prepare_rehearsal(stage);
  draw_in_order(stage, &world, sky);
}

void ScenePass::draw_in_order(const Stage& stage, const WorldPass* world, const Sky* sky) {
  stage.device.gl.Enable(GL_DEPTH_TEST);
  stage.device.gl.Enable(GL_CULL_FACE);
  stage.device.set_blending(false);
  draw_entities(stage, world, held_);
  if (world != nullptr) world->draw_opaque(stage);
  draw_entities(stage, world, opaque_);
  if (world != nullptr && sky != nullptr) world->draw_sky(stage, *sky);

  stage.device.set_blending(true);
  draw_entities(stage, world, translucent_);
  effects_.draw_beams(stage);
  effects_.draw_particles(stage);
  if (world != nullptr) world->draw_translucent(stage);
}

void ScenePass::sort_entities(const Stage& stage) {
  inline_models_.clear();
  for (auto* items : {&held_, &opaque_, &translucent_}) items->clear();

  const std::vector<SceneEntity>& entities = stage.scene.entities;
  std::size_t triangles = 0;
  for (const SceneEntity& entity : std::span(entities).first(std::min(entities.size(), kMaxEntities))) {
    if (has_flag(entity, kRenderViewerModel) || !is_finite(entity.origin) || !is_finite(entity.angles))
      continue;
    const Model& model = models_[entity.model];
    const Item item{&entity,
                    has_flag(entity, kRenderDepthHack) ? 0 : length(entity.origin - stage.camera.eye())};
    if (const auto* const part = std::get_if<InlineModel>(&model)) {
      inline_models_.push_back({&entity, part->number});
    } else if (const auto* const mesh = std::get_if<MeshModel>(&model)) {
      if (triangles >= kMaxMeshTriangles || !is_in_view(stage, entity, *mesh)) continue;
      triangles += mesh->index_count / 3;
      (has_flag(entity, kRenderTranslucent) ? translucent_
       : has_flag(entity, kRenderDepthHack) ? held_
                                            : opaque_)
          .push_back(item);
    } else {
      translucent_.push_back(item);
    }
  }
  std::ranges::stable_sort(opaque_, std::less<>(), &Item::distance);
  std::ranges::stable_sort(translucent_, std::greater<>(), &Item::distance);
}

void ScenePass::draw_entities(const Stage& stage, const WorldPass* world, std::span<const Item> items) {
  for (const Item& item : items) {
    const SceneEntity& entity = *item.entity;
    const Model& model = models_[entity.model];
    if (entity.additive) stage.device.set_additive(true);
    if (const auto* const sprite = std::get_if<SpriteModel>(&model)) {
      effects_.draw_sprite(stage, entity, *sprite);
    } else {
      // A placeholder is there to be seen.
      const WorldPass* const lit_by = models_.is_placeholder(entity.model) ? nullptr : world;
      draw_mesh(stage, entity, std::get<MeshModel>(model),
                ambient_light(lit_by, stage.scene, stage.lights, entity.origin));
    }
    if (entity.additive) stage.device.set_additive(false);
  }
}

Vec3 ambient_light(const WorldPass* world, const Scene& scene, std::span<const DynamicLight> lights,
                   const Vec3& point) {
  if (world == nullptr) return {1, 1, 1};
  return light_under(world->mesh(), scene.light_styles, point) + dynamic_light_at(lights, point);
}

}  // namespace bulkhead::render
