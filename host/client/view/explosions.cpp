#include "host/client/view/explosions.h"

#include "shared/abi/appearance.h"
#include "shared/math/angles.h"

namespace bulkhead::view {
namespace {

constexpr ExplosionLook kPuff{
    .model = EffectModel::kSmoke, .frames = 3, .flags = kRenderTranslucent, .stand_in = {8, kSmoke, 4}};
constexpr ExplosionLook kFlash{.model = EffectModel::kFlash,
                               .fading = Fading::kNever,
                               .frames = 1,
                               .flags = kRenderFullBright,
                               .stand_in = {6, kFire, 2}};

// `frames` is the explosion's age.
void fade(const ExplosionLook& look, float frames, SceneEntity& entity) {
  constexpr float kFireFrames = 16, kFirstSmoke = 10, kThinSmoke = 13;
  if (look.fading == Fading::kEvenly) entity.alpha = 1 - frames / look.frames;
  if (look.fading != Fading::kAsFire) return;
  entity.alpha = std::max(1 - frames / kFireFrames, 0.F);
  entity.skin_number = frames < kFirstSmoke ? static_cast<int>(frames) / 2 : frames < kThinSmoke ? 5 : 6;
  if (frames >= kFirstSmoke) entity.flags |= kRenderTranslucent;
}

}  // namespace

Vec3 angles_along(const Vec3& direction) { return {pitch_of(direction), yaw_of(direction), 0}; }

void Explosions::add(const ExplosionLook& look, const Vec3& origin, const Vec3& normal, double time,
                     Random& random) {
  const Vec3 angles =
      normal == Vec3{} ? Vec3{0, random.up_to(360), 0} : angles_along(normal) + Vec3{90, 0, 0};
  explosions_.add({.life = {time, static_cast<float>(look.frames * kFrameSeconds)},
                   .look = &look,
                   .origin = origin,
                   .angles = angles,
                   .first_frame = look.first_frames[random.below(2)],
                   .seed = random.below(1 << 30)});
}

void Explosions::add_gun_smoke(const Vec3& origin, double time, Random& random) {
  add(kPuff, origin, {}, time, random);
  add(kFlash, origin, {}, time, random);
}

void Explosions::show(Wardrobe& wardrobe, Scene& scene) {
  for (const Explosion& explosion : explosions_.alive_at(scene.time)) {
    const ExplosionLook& look = *explosion.look;
    const float frames = explosion.life.age(scene.time) / kFrameSeconds;
    const int whole = std::min(static_cast<int>(frames), look.frames - 1);
    SceneEntity entity{.model = wardrobe.model(look.model),
                       .skin_number = look.skin,
                       .origin = explosion.origin,
                       .angles = explosion.angles,
                       .frame = explosion.first_frame + whole + 1,
                       .old_frame = explosion.first_frame + whole,
                       .old_share = std::max(1 - (frames - whole), 0.F),
                       .flags = look.flags};
    fade(look, frames, entity);
    if (look.glow.radius > 0)
      scene.lights.push_back({explosion.origin, look.glow.colour, look.glow.radius * entity.alpha});

    if (entity.model != ModelId::kNone) {
      scene.entities.push_back(entity);
    } else {
      const float left = std::max(1 - frames / look.frames, 0.F);
      Sphere sphere = look.stand_in;
      sphere.radius *= 1 - 0.8F * std::pow(left, 6.F);  // It swells at once, and then hangs.
      show_sphere(sphere, explosion.origin, left * left, Random(explosion.seed), scene);
    }
  }
}

}  // namespace bulkhead::view
