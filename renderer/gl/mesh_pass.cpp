#include "renderer/gl/mesh_pass.h"

#include "renderer/assets/model_light.h"
#include "renderer/common/colour.h"

namespace bulkhead::render {
namespace {

// How far a shell stands off. A weapon is so near that the usual distance would fill the view.
constexpr float kShellGap = 4, kWeaponShellGap = 0.5F;
// The part of the depth range that keeps a weapon out of the walls.
constexpr double kNearDepth = 0.3;
// Multiplies the alpha of a translucent model, so that even a shell of alpha 1 shows what is in it.
constexpr float kTranslucence = 0.866F;

// Models roll the other way from everything else, and mods count on it.
Stance stance_of(const SceneEntity& entity) {
  return {entity.origin, Basis::of({entity.angles[kPitch], entity.angles[kYaw], -entity.angles[kRoll]})};
}

// A number out of range stands for the first.
template <typename List>
std::size_t index_in(const List& list, int number) {
  return std::cmp_less(number, list.size()) && number > 0 ? number : 0;
}

ImageId skin_of(const Stage& stage, const SceneEntity& entity, const MeshModel& model) {
  if (has_flag(entity, kRenderShells)) return ImageId::kNone;
  if (entity.skin != ImageId::kNone) return entity.skin;
  if (model.skins.empty()) return Images::kPlaceholder;
  const MeshModel::Skin& skin = model.skins[index_in(model.skins, entity.skin_number)];
  if (skin.image != ImageId::kNone || stage.is_rehearsal) return skin.image;
  return stage.images.load(skin.name, ImageUse::kSkin);
}

void set_pose(const Stage& stage, const Program& program, const SceneEntity& entity, const MeshModel& model) {
  using Corner = ModelMesh::Corner;
  const std::size_t now = index_in(model.frames, entity.frame),
                    old = index_in(model.frames, entity.old_frame);
  const std::size_t frame_bytes = model.corner_count * sizeof(Corner);
  stage.device.gl.BindVertexArray(model.layout.name());
  stage.device.gl.BindBuffer(GL_ARRAY_BUFFER, model.corners.name());
  stage.device.lay_out({{1, 4, GL_UNSIGNED_BYTE, offsetof(Corner, position)},
                        {2, 4, GL_BYTE, offsetof(Corner, normal), Attribute::kNormalised}},
                       sizeof(Corner), now * frame_bytes);
  stage.device.lay_out({{3, 4, GL_UNSIGNED_BYTE, offsetof(Corner, position)}}, sizeof(Corner),
                       old * frame_bytes);

  const float old_share = bounded(entity.old_share, 0, 1);
  const float gap = !has_flag(entity, kRenderShells)       ? 0
                    : has_flag(entity, kRenderWeaponModel) ? kWeaponShellGap
                                                           : kShellGap;
  program.set(Uniform::kScale, model.frames[now].scale * (1 - old_share));
  program.set(Uniform::kOldScale, model.frames[old].scale * old_share);
  program.set(Uniform::kOffset,
              extended(lerp(model.frames[now].offset, model.frames[old].offset, old_share), gap));
}

void set_light(const Stage& stage, const Program& program, const SceneEntity& entity, const Vec3& ambient) {
  const float alpha = has_flag(entity, kRenderTranslucent) ? alpha_of(entity) * kTranslucence : 1;
  program.set(Uniform::kColour, extended(entity_light(entity, stage.scene, ambient) * kOverbright, alpha));

  // The sun stands half way up the sky, toward +x. A shell is of one colour.
  const SinCos turn = SinCos::of(-entity.angles[kYaw]);
  program.set(Uniform::kSun, has_flag(entity, kRenderShells)
                                 ? Vec4{0, 0, 0, 1}
                                 : extended(normalized({turn.cos, turn.sin, 1}), stage.intensity));
}

}  // namespace

bool is_in_view(const Stage& stage, const SceneEntity& entity, const MeshModel& model) {
  if (has_flag(entity, kRenderWeaponModel) || entity.mirrored) return true;
  const Bounds now = model.frames[index_in(model.frames, entity.frame)].bounds();
  const Bounds old = model.frames[index_in(model.frames, entity.old_frame)].bounds();
  const float old_share = bounded(entity.old_share, 0, 1);
  const Bounds posed{lerp(now.mins, old.mins, old_share), lerp(now.maxs, old.maxs, old_share)};
  return stage.camera.sees(stance_of(entity).to_world(posed).grown(kShellGap));
}

void draw_mesh(const Stage& stage, const SceneEntity& entity, const MeshModel& model, const Vec3& ambient) {
  const Gl& gl = stage.device.gl;
  stage.images.bind(skin_of(stage, entity, model), ImageUse::kSkin);
  const Program& program = stage.programs.use(Shader::kModel);
  program.set(Uniform::kClip, stage.camera.clip_from(stance_of(entity), {has_flag(entity, kRenderWeaponModel),
                                                                         entity.mirrored}));
  set_pose(stage, program, entity, model);
  set_light(stage, program, entity, ambient);

  if (has_flag(entity, kRenderDepthHack)) gl.DepthRange(0, kNearDepth);
  if (entity.mirrored) gl.FrontFace(GL_CCW);
  stage.device.draw_indexed(GL_UNSIGNED_SHORT, 0, model.index_count);
  if (entity.mirrored) gl.FrontFace(GL_CW);
  if (has_flag(entity, kRenderDepthHack)) gl.DepthRange(0, 1);
}

}  // namespace bulkhead::render
