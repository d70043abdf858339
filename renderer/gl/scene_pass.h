#pragma once

#include "renderer/gl/effect_pass.h"
#include "renderer/gl/world_pass.h"

namespace bulkhead::render {

// Draws the things of a scene in the order that costs the fewest pixels: the opaque from near to far, the sky
// in the gaps, and then the translucent from far to near.
class ScenePass {
 public:
  // Any more in one scene are left out.
  static constexpr std::size_t kMaxEntities = 4096, kMaxMeshTriangles = 1 << 20;

  ScenePass(const Device& device, const Models& models) : models_(models), effects_(device) {}

  // The world is null for a scene that has none, and so is the sky.
  void draw(const Stage& stage, WorldPass* world, const Sky* sky);
  // Draws each kind of surface that the world has, whatever the camera sees.
  void rehearse(const Stage& stage, WorldPass& world, const Sky* sky);

 private:
  struct Item {
    const SceneEntity* entity;
    float distance;
  };

  void sort_entities(const Stage& stage);
  void draw_in_order(const Stage& stage, const WorldPass* world, const Sky* sky);
  void draw_entities(const Stage& stage, const WorldPass* world, std::span<const Item> items);

  const Models& models_;
  EffectPass effects_;
  std::vector<WorldPass::ModelEntity> inline_models_;
  std::vector<Item> held_, opaque_, translucent_;
};

// The light on something that stands at a point. Where there is no world, that is normal light.
Vec3 ambient_light(const WorldPass* world, const Scene& scene, std::span<const DynamicLight> lights,
                   const Vec3& point);

}  // namespace bulkhead::render
