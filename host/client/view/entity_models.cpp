#include "host/client/view/entity_models.h"

#include "shared/abi/appearance.h"

namespace bulkhead::view {
namespace {

constexpr float kGlassAlpha = 0.7F, kShellAlpha = 0.3F;

// Effects that play frames by the clock. The first that is set counts.
struct Animation {
  std::uint32_t effect;
  int first, count, per_second;
};
constexpr int kAllFrames = 1 << 30;  // Sprites wrap round by themselves.
constexpr Animation kAnimations[] = {{kEffectAnimate01, 0, 2, 2},
                                     {kEffectAnimate23, 2, 2, 2},
                                     {kEffectAnimateAll, 0, kAllFrames, 2},
                                     {kEffectAnimateAllFast, 0, kAllFrames, 10}};

// Effects that put a shell on, and the colour that each adds to it.
constexpr std::pair<std::uint32_t, std::uint32_t> kShells[] = {{kEffectColourShell, 0},
                                                               {kEffectPent, kRenderShellRed},
                                                               {kEffectQuad, kRenderShellBlue},
                                                               {kEffectDouble, kRenderShellDouble},
                                                               {kEffectHalfDamage, kRenderShellHalfDamage}};

// Effects that make a model translucent when all are set. The first that fits counts.
constexpr std::pair<std::uint32_t, float> kAlphas[] = {{kEffectSphereTranslucent | kEffectTrackerTrail, 0.6F},
                                                       {kEffectSphereTranslucent, 0.3F},
                                                       {kEffectPlasma, 0.6F},
                                                       {kEffectBfg, 0.3F}};

// The protocol has no flags for a linked model, so clients know this one, a glass ball, by its name.
constexpr std::string_view kLinkedGlass = "models/items/shell/tris.md2";

float turned(double time, double degrees_a_second) { return std::fmod(time * degrees_a_second, 360); }

// All that an entity's models have in common.
SceneEntity pose_of(const Track& track, const Stage& stage) {
  const WireEntity& state = track.state;
  SceneEntity pose{
      .origin = track.origin_at(stage.share),
      .angles = track.angles_at(stage.share),
      .frame = state.frame,
      .old_frame = track.old_frame,
      .old_share = 1 - std::min((track.pose_age + stage.share) / stage.level.timing.divisor, 1.F)};
  for (const Animation& animation : kAnimations) {
    if ((state.effects & animation.effect) == 0) continue;
    const auto step = static_cast<std::int64_t>(stage.time * animation.per_second);
    pose.frame = pose.old_frame = animation.first + static_cast<int>(step % animation.count);
    break;
  }
  if ((state.effects & kEffectRotate) != 0) {
    pose.angles = {0, turned(stage.time, 100), 0};
  } else if ((state.effects & kEffectSpinningLights) != 0) {
    pose.angles = {0, turned(stage.time, 500) + track.angles()[kYaw], 180};
  }
  return pose;
}

// Its skin is four colours, among which it flickers, and its frame is its width.
void show_beam(const WireEntity& state, Scene& scene) {
  const std::uint32_t byte = Random::at(scene.time, state.number).below(4);
  scene.beams.push_back({.from = from_eighths(state.origin),
                         .to = from_eighths(state.old_origin),
                         .diameter = static_cast<float>(state.frame),
                         .colour = static_cast<std::uint8_t>(state.skin >> 8 * byte)});
}

void show_body(const WireEntity& state, SceneEntity body, Wardrobe& wardrobe, Scene& scene) {
  if (state.models[0] == kPlayerModel) {
    const Outfit outfit = wardrobe.outfit(state.skin & 255, (state.renderfx & kRenderUseDisguise) != 0);
    body.model = outfit.model;
    body.skin = outfit.skin;
  } else {
    body.model = wardrobe.model(state.models[0]);
    body.skin_number = static_cast<int>(state.skin);
    if (body.model == ModelId::kNone) return;
  }

  std::optional<std::uint32_t> shell;
  for (const auto& [effect, colour] : kShells) {
    if ((state.effects & effect) != 0) shell = shell.value_or(state.renderfx) | colour;
  }
  // With a shell, the entity's flags are the shell's.
  body.flags = shell ? state.renderfx & (kRenderMinLight | kRenderInfraredVisible) : state.renderfx;
  if ((body.flags & kRenderTranslucent) != 0) body.alpha = kGlassAlpha;
  for (const auto& [effects, alpha] : kAlphas) {
    if ((state.effects & effects) != effects) continue;
    body.flags |= kRenderTranslucent;
    body.alpha = alpha;
    break;
  }
  scene.entities.push_back(body);

  if (!shell) return;
  body.flags = *shell | kRenderTranslucent;
  body.alpha = kShellAlpha;
  scene.entities.push_back(body);
}

void show_linked(const WireEntity& state, const SceneEntity& pose, Stage& stage, Scene& scene) {
  for (std::size_t link = 1; link < state.models.size(); link++) {
    const std::uint8_t index = state.models[link];
    if (index == 0) continue;
    SceneEntity part = pose;
    part.model = link == 1 && index == kPlayerModel ? stage.wardrobe.weapon(state.skin & 255, state.skin >> 8)
                                                    : stage.wardrobe.model(index);
    part.flags = state.renderfx & kRenderMinLight;
    if (link == 1 && equal_ignoring_case(stage.level.configstrings[kCsModels + index], kLinkedGlass)) {
      part.flags |= kRenderTranslucent;
      part.alpha = kShellAlpha;
    }
    if (part.model != ModelId::kNone) scene.entities.push_back(part);
  }
}

void show_power_screen(const SceneEntity& pose, Wardrobe& wardrobe, Scene& scene) {
  const SceneEntity screen{.model = wardrobe.model(EffectModel::kPowerScreen),
                           .origin = pose.origin,
                           .angles = pose.angles,
                           .alpha = kShellAlpha,
                           .flags = kRenderTranslucent | kRenderShellGreen};
  if (screen.model != ModelId::kNone) return scene.entities.push_back(screen);
  show_sphere({100, kSlime, 28}, pose.origin, 0.5F, Random::at(scene.time, 0), scene);
}

}  // namespace

void show_entity(const Track& track, Stage& stage, Scene& scene) {
  const WireEntity& state = track.state;
  const SceneEntity pose = pose_of(track, stage);
  if ((state.effects & (kEffectSpinningLights | kEffectRotate)) == kEffectSpinningLights)
    scene.lights.push_back({pose.origin + Basis::of(pose.angles).forward * 64, {1, 0, 0}, 100});
  if (state.models[0] == 0 || state.number == stage.camera.entity) return;
  if ((state.renderfx & kRenderBeam) != 0) return show_beam(state, scene);

  show_body(state, pose, stage.wardrobe, scene);
  show_linked(state, pose, stage, scene);
  if ((state.effects & kEffectPowerScreen) != 0) show_power_screen(pose, stage.wardrobe, scene);
}

void show_own_body(Stage& stage, Scene& scene) {
  const Track& track = stage.tracks[stage.camera.entity];
  if (track.seen != stage.level.frame.number || track.state.models[0] == 0) return;
  SceneEntity pose = pose_of(track, stage);
  pose.origin = stage.camera.body;
  show_body(track.state, pose, stage.wardrobe, scene);
  show_linked(track.state, pose, stage, scene);
}

void show_weapon(Stage& stage, Scene& scene) {
  const int needed = stage.camera.weapon_side == 0 ? 2 : 1;
  if (stage.settings.gun.integer() < needed) return;
  SceneEntity weapon = stage.camera.weapon;
  weapon.model = stage.wardrobe.model(stage.level.frame.player.gun_model);
  if (weapon.model != ModelId::kNone) scene.entities.push_back(weapon);
}

}  // namespace bulkhead::view
