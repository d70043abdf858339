#include "host/client/view/temp_effects.h"

#include "host/client/view/sprays.h"
#include "shared/abi/appearance.h"

namespace bulkhead::view {
namespace {

// Sounds.

constexpr Noise kRicochet{.name = "world/ric?.wav", .variants = "123", .chance = 3.F / 16};
constexpr Noise kCrackle{.name = "world/spark?.wav", .variants = "5677", .attenuation = kHeardCloseBy};
constexpr Noise kZap{.name = "weapons/tesla.wav", .channel = kWeaponChannel};
constexpr Noise kSizzle{"weapons/lashit.wav"}, kRailShot{"weapons/railgf1a.wav"},
    kRocketBang{"weapons/rocklx1a.wav"}, kGrenadeBang{"weapons/grenlx1a.wav"},
    kWaterBang{"weapons/xpld_wat.wav"};

// Sprays.

constexpr Colours kWidowColours{16, 104, 168, 144, 16, 104, 168, 144};

constexpr Spray bolt_sparks(const Colours& colours) {
  return {
      .count = 40, .colours = colours, .scatter = cube(4), .reach = {0, 15}, .drift = cube(40), .push = {30}};
}
constexpr Spray steam(const Colours& colours, int count, float speed) {
  return {.count = count,
          .colours = colours,
          .scatter = cube(speed / 10),
          .drift = cube(speed / 3),
          .push = {speed},
          .weight = kParticleWeight / 2};
}
constexpr Spray kSawSmoke{
    .count = 20, .colours = kDust, .scatter = cube(2), .drift = {7, 7, 0}, .rise = 20, .weight = 0};
constexpr Spray kBossVortex{.count = 4096,
                            .colours = kWidowColours,
                            .aim = Aim::kLevel,
                            .scatter = {0, 0, 45},
                            .lift = 53,
                            .reach = {0, 31},
                            .drift = {0, 0, 16},
                            .push = {70, 133},
                            .rise = -84,
                            .pull = 200,
                            .weight = -4 * kParticleWeight,
                            .life = {1.7F, 2.7F}};
constexpr Spray kWidowBurst{.count = 256,
                            .colours = kWidowColours,
                            .aim = Aim::kAnywhere,
                            .reach = {45},
                            .push = {40},
                            .weight = 0,
                            .life = {0.63F, 1}};

// Trails.

constexpr Trail kDebugLine{{.colours = kRailBlue, .weight = 0, .life = {10}}, 3};
constexpr Trail kFewBubbles = bubbles(32, 5, 6), kManyBubbles = bubbles(8, 10, 20);

// Explosions.

constexpr ExplosionLook fireball(EffectModel model, int frames, std::array<int, 2> first_frames,
                                 float radius) {
  return {.model = model,
          .fading = Fading::kAsFire,
          .frames = frames,
          .first_frames = first_frames,
          .flags = kRenderFullBright,
          .glow = {350, {1, 0.5F, 0.5F}},
          .stand_in = {200, shades(0xdc), radius}};
}
constexpr ExplosionLook bolt_hit(int skin, const Vec3& light, const Colours& stand_in) {
  return {.model = EffectModel::kBoltHit,
          .frames = 3,
          .skin = skin,
          .flags = kRenderFullBright | kRenderTranslucent,
          .glow = {150, light},
          .stand_in = {24, stand_in, 8}};
}
constexpr ExplosionLook kRocketFire = fireball(EffectModel::kFireball, 14, {0, 15}, 40),
                        kGrenadeFire = fireball(EffectModel::kFireball, 18, {30, 30}, 40),
                        kBigFire = fireball(EffectModel::kBigFireball, 14, {0, 15}, 80),
                        kYellowHit = bolt_hit(0, {1, 1, 0}, kEmbers),
                        kGreenHit = bolt_hit(1, {0, 1, 0}, kSlime),
                        kBlueHit = bolt_hit(2, {0.19F, 0.41F, 0.75F}, shades(0x6f));
constexpr ExplosionLook kBfgFire{.model = EffectModel::kBfgBlast,
                                 .fading = Fading::kAsFire,
                                 .frames = 3,
                                 .flags = kRenderFullBright | kRenderTranslucent,
                                 .glow = {350, {0, 1, 0}},
                                 .stand_in = {120, kSlime, 32}};

// Links.

constexpr LinkLook kTongue{.model = EffectModel::kTongue, .stand_in = kGore};
constexpr LinkLook kCable{.model = EffectModel::kCable, .stand_in = kSmoke};
constexpr LinkLook kLightningBolt{.model = EffectModel::kLightning,
                                  .segment = 35,
                                  .short_by = 20,
                                  .backward = true,
                                  .flags = kRenderFullBright,
                                  .stand_in = shades(0x70, 4)};
constexpr LinkLook heat_beam(bool of_player) {
  return {.model = EffectModel::kHeatBeam,
          .segment = 32,
          .backward = true,
          .flags = kRenderFullBright,
          .frame = 2,
          .from_weapon = of_player,
          .at_start = {of_player ? 0 : 40, only(0xe0), 10},
          .stand_in = kFire};
}
constexpr LinkLook kPlayerHeat = heat_beam(true), kMonsterHeat = heat_beam(false);

// Effects that the message shapes by more than a place and a direction.

void spray_at(const Spray& spray, const TempEntity& told, Stage& stage) {
  stage.particles.spray(spray, told.points[0], told.direction, stage.time);
}

void lay_between(const Trail& trail, const TempEntity& told, Stage& stage) {
  TrailProgress progress;
  stage.particles.lay(trail, {told.points[0], told.points[1], stage.time}, progress);
}

void splash(const TempEntity& told, Stage& stage) {
  // Unknown, sparks, blue water, brown water, slime, lava, blood.
  constexpr std::uint8_t kFirstShades[] = {0x00, 0xe0, 0xb0, 0x50, 0xd0, 0xe0, 0xe8}, kOfSparks = 1;
  const auto [count, kind] = told.bytes;
  spray_at(chips(shades(kFirstShades[kind < std::size(kFirstShades) ? kind : 0]), count), told, stage);
  if (kind == kOfSparks) stage.speaker.play_at(kCrackle, told.points[0]);
}

void laser_sparks(const TempEntity& told, Stage& stage) {
  spray_at(chips(shades(told.bytes[1]), told.bytes[0], 7), told, stage);
}

void welding_sparks(const TempEntity& told, Stage& stage) {
  laser_sparks(told, stage);
  stage.lingering.add_light(0, {told.points[0], {1, 1, 0.3F}, 100 + stage.random.up_to(75)},
                            {stage.time, kFrameSeconds});
}

void tunnel_sparks(const TempEntity& told, Stage& stage) {
  Spray rising = chips(only(told.bytes[1]), told.bytes[0], 7);
  rising.weight = -kParticleWeight;
  spray_at(rising, told, stage);
}

// Its second point is a direction.
void blue_sparks(const TempEntity& told, Stage& stage) {
  stage.particles.spray(bolt_sparks(kEmbers), told.points[0], normalized(told.points[1]), stage.time);
}

void rail(const TempEntity& told, Stage& stage) {
  lay_between(kRailSpiral, told, stage);
  lay_between(kRailCore, told, stage);
  stage.speaker.play_at(kRailShot, told.points[1]);
}

void force_wall(const TempEntity& told, Stage& stage) {
  const Spray falling{.colours = only(told.bytes[0]),
                      .scatter = cube(3),
                      .drift = {0, 0, 10},
                      .rise = -40,
                      .weight = 0,
                      .life = {3, 3.5F}};
  lay_between({falling, 6}, told, stage);
}

void bfg_laser(const TempEntity& told, Stage& stage) {
  const Beam beam{.from = told.points[0], .to = told.points[1], .colour = kSlime[stage.random.below(4)]};
  stage.lingering.add_laser(beam, {stage.time, kFrameSeconds});
}

void zap(const TempEntity& told, Stage& stage) { stage.speaker.play_from(kZap, told.words[0]); }

void flashlight(const TempEntity& told, Stage& stage) {
  // It outlasts a frame, so that there is no gap before the next one replaces it.
  stage.lingering.add_light(told.words[0], {told.points[0], {1, 1, 1}, 400},
                            {stage.time, 1.5 * kFrameSeconds});
}

void darken(const TempEntity& told, Stage& stage) {
  stage.lingering.add_light(0, {told.points[0], {-1, -1, -1}, 150}, {stage.time, kFrameSeconds});
}

void steam_jet(const TempEntity& told, Stage& stage) {
  constexpr int kOnePuff = -1;
  const Spray puff = steam(shades(told.bytes[1]), told.bytes[0], told.words[1]);
  if (told.words[0] == kOnePuff) return spray_at(puff, told, stage);
  stage.lingering.add_jet(puff, told.points[0], told.direction, {stage.time, told.milliseconds / 1000.F});
}

void widow_wave(const TempEntity& told, Stage& stage) {
  stage.lingering.add_wave({300, kWidowColours, 45}, told.points[0], {stage.time, 2.1F});
}

void nuke_wave(const TempEntity& told, Stage& stage) {
  stage.lingering.add_wave({700, shades(110), 200}, told.points[0], {stage.time, 1});
}

// An effect is all the parts that it has, at the first point or from there to the second.
struct TempLook {
  TempType type{};
  Spray spray{};
  const Trail* trail = nullptr;
  const ExplosionLook* explosion = nullptr;
  const LinkLook* link = nullptr;
  bool gun_smoke = false;
  Noise noise{};
  void (*besides)(const TempEntity&, Stage&) = nullptr;
};

using enum TempType;

constexpr TempLook kLooks[] = {
    {.type = kGunshot, .spray = chips(kDust, 40), .gun_smoke = true, .noise = kRicochet},
    {.type = kBlood, .spray = chips(kGore, 60)},
    {.type = kBlaster, .spray = bolt_sparks(kEmbers), .explosion = &kYellowHit, .noise = kSizzle},
    {.type = kRailTrail, .besides = rail},
    {.type = kShotgun, .spray = chips(kDust, 20), .gun_smoke = true},
    {.type = kExplosion1, .spray = blast(kEmbers), .explosion = &kRocketFire, .noise = kRocketBang},
    {.type = kExplosion2, .spray = blast(kEmbers), .explosion = &kGrenadeFire, .noise = kGrenadeBang},
    {.type = kRocketExplosion, .spray = blast(kEmbers), .explosion = &kRocketFire, .noise = kRocketBang},
    {.type = kGrenadeExplosion, .spray = blast(kEmbers), .explosion = &kGrenadeFire, .noise = kGrenadeBang},
    {.type = kSparks, .spray = chips(kEmbers, 6)},
    {.type = kSplash, .besides = splash},
    {.type = kBubbleTrail, .trail = &kFewBubbles},
    {.type = kScreenSparks, .spray = chips(kSlime, 40), .noise = kSizzle},
    {.type = kShieldSparks, .spray = chips(shades(0xb0), 40), .noise = kSizzle},
    {.type = kBulletSparks, .spray = chips(kEmbers, 6), .gun_smoke = true, .noise = kRicochet},
    {.type = kLaserSparks, .besides = laser_sparks},
    {.type = kParasiteAttack, .link = &kTongue},
    {.type = kRocketExplosionWater, .spray = blast(kEmbers), .explosion = &kRocketFire, .noise = kWaterBang},
    {.type = kGrenadeExplosionWater,
     .spray = blast(kEmbers),
     .explosion = &kGrenadeFire,
     .noise = kWaterBang},
    {.type = kMedicCable, .link = &kTongue},
    {.type = kBfgExplosion, .explosion = &kBfgFire},
    {.type = kBfgBigExplosion, .spray = blast(kSlime)},
    {.type = kBossTeleport,
     .spray = kBossVortex,
     .noise = {.name = "misc/bigtele.wav", .attenuation = kHeardEverywhere}},
    {.type = kBfgLaser, .besides = bfg_laser},
    {.type = kGrappleCable, .link = &kCable},
    {.type = kWeldingSparks, .besides = welding_sparks},
    {.type = kGreenBlood, .spray = chips(shades(0xdf), 30, 7)},
    {.type = kBlueHyperblaster, .besides = blue_sparks},
    {.type = kPlasmaExplosion, .spray = blast(kEmbers), .explosion = &kRocketFire, .noise = kRocketBang},
    {.type = kTunnelSparks, .besides = tunnel_sparks},
    {.type = kBlaster2, .spray = bolt_sparks(kSlime), .explosion = &kGreenHit, .noise = kSizzle},
    {.type = kRailTrail2, .besides = rail},
    {.type = kFlame},  // No game sends it, and the protocol gives it no fields.
    {.type = kLightning, .link = &kLightningBolt, .besides = zap},
    {.type = kDebugTrail, .trail = &kDebugLine},
    {.type = kPlainExplosion, .explosion = &kRocketFire, .noise = kRocketBang},
    {.type = kFlashlight, .besides = flashlight},
    {.type = kForceWall, .besides = force_wall},
    {.type = kHeatBeam, .link = &kPlayerHeat},
    {.type = kMonsterHeatBeam, .link = &kMonsterHeat},
    {.type = kSteam, .besides = steam_jet},
    {.type = kBubbleTrail2, .trail = &kManyBubbles, .noise = kSizzle},
    {.type = kMoreBlood, .spray = chips(kGore, 250)},
    {.type = kHeatBeamSparks, .spray = steam(shades(8), 50, 60), .noise = kSizzle},
    {.type = kHeatBeamSteam, .spray = steam(kEmbers, 20, 60), .noise = kSizzle},
    {.type = kChainfistSmoke, .spray = kSawSmoke},
    {.type = kElectricSparks, .spray = chips(shades(0x75), 40), .noise = kSizzle},
    {.type = kTrackerExplosion,
     .spray = blast(only(0), 128, 128, {1.5F, 2}),
     .noise = {"weapons/disrupthit.wav"},
     .besides = darken},
    {.type = kTeleportEffect, .spray = kTeleportSpray},
    {.type = kBallGoal, .spray = kTeleportSpray},
    {.type = kWidowBeamOut, .besides = widow_wave},
    {.type = kNukeBlast, .besides = nuke_wave},
    {.type = kWidowSplash, .spray = kWidowBurst},
    {.type = kBigExplosion, .explosion = &kBigFire, .noise = kRocketBang},
    {.type = kQuietExplosion, .explosion = &kRocketFire, .noise = kRocketBang},
    {.type = kFlechette, .spray = bolt_sparks(shades(0x6f)), .explosion = &kBlueHit, .noise = kSizzle},
};
static_assert(std::size(kLooks) == kTempTypes && std::ranges::is_sorted(kLooks, {}, &TempLook::type));

bool is_in_world(const Vec3& point) {
  return std::ranges::all_of(point.v, [](float units) { return std::abs(units) <= 4096; });
}

}  // namespace

void start_temp_effect(const TempEntity& told, Stage& stage) {
  const auto type = static_cast<std::size_t>(told.type);
  if (type >= kTempTypes || !std::ranges::all_of(told.points, is_in_world) || !is_in_world(told.direction))
    return;

  const TempLook& look = kLooks[type];
  const auto& [origin, end, offset] = told.points;
  spray_at(look.spray, told, stage);
  if (look.trail != nullptr) lay_between(*look.trail, told, stage);
  if (look.explosion != nullptr)
    stage.explosions.add(*look.explosion, origin, told.direction, stage.time, stage.random);
  if (look.link != nullptr)
    stage.links.add(*look.link, {told.words[0], told.words[1]}, origin, end, offset, stage.time);
  if (look.gun_smoke) stage.explosions.add_gun_smoke(origin, stage.time, stage.random);
  stage.speaker.play_at(look.noise, origin);
  if (look.besides != nullptr) look.besides(told, stage);
}

void preload_temp_effects(Speaker& speaker) {
  for (const TempLook& look : kLooks) speaker.preload(look.noise);
  for (const Noise& noise : {kCrackle, kRailShot, kZap}) speaker.preload(noise);
}

}  // namespace bulkhead::view
