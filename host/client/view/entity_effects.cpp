#include "host/client/view/entity_effects.h"

#include "host/client/view/muzzle_flashes.h"
#include "host/client/view/sprays.h"

namespace bulkhead::view {
namespace {

// Trails.

constexpr Trail kGreenBolt = streak(0xd0, 1, 0.3F), kRedFlag = streak(242, 16, 0.8F),
                kBlueFlag = streak(115, 16, 0.8F), kTag = streak(220, 16, 0.8F),
                kGreenDrips = drips(shades(0xdb));
constexpr Trail kIonTrail{
    {.colours = shades(0xe4, 4), .drift = {10, 0, 0}, .weight = 0, .life = {0.15F, 0.25F}, .alpha = 0.5F}};
constexpr Trail kDarkSpiral{{.colours = only(0), .reach = {8}, .rise = 5, .weight = 0, .life = {0.5F}}, 3, 1};

// Sprays that go on while the entity stands still. The counts are for each of kPuffs in a frame.

constexpr int kPuffs = 4;
constexpr Spray kTeleporterPad{.count = 2,
                               .colours = only(0xdb),
                               .scatter = {16, 16, 4},
                               .lift = -4,
                               .drift = {14, 14, 4},
                               .rise = 84,
                               .life = {2}};
constexpr std::array<Spray, 2> kTrapSprays{{{.count = 20,
                                             .colours = only(0xe0),
                                             .scatter = {1, 1, 32},
                                             .lift = 50,
                                             .drift = cube(15),
                                             .weight = -kParticleWeight,
                                             .life = {0.3F, 0.5F}},
                                            {.count = 12,
                                             .colours = shades(0xe0, 4),
                                             .aim = Aim::kOutward,
                                             .scatter = cube(14),
                                             .lift = 32,
                                             .push = {50, 113},
                                             .life = {0.3F, 0.44F}}}};

// What changes from moment to moment. Each may also change the entity's light.

void flies(const Track& track, DynamicLight& light, Scene& scene) {
  show_flies(light.origin, scene.time - track.effects_since, scene);
}

void bfg_cloud(const Track&, DynamicLight& light, Scene& scene) { show_bfg_cloud(light.origin, scene); }

void bfg_flare(const Track& track, DynamicLight& light, Scene&) {
  constexpr float kRadii[] = {300, 400, 600, 300, 150, 75};
  light.radius = kRadii[std::min<std::size_t>(track.state.frame, std::size(kRadii) - 1)];
}

void trap_flicker(const Track& track, DynamicLight& light, Scene& scene) {
  light.origin[2] += 32;
  light.radius += Random::at(scene.time, track.state.number).up_to(100);
}

void dark_pulse(const Track&, DynamicLight& light, Scene& scene) {
  light.radius += 500 * std::sin(scene.time * 2);
}

void dark_shell(const Track& track, DynamicLight& light, Scene& scene) {
  show_sphere({300, only(0), 40}, light.origin, 1, Random::at(scene.time, track.state.number), scene);
}

struct Aura {
  std::uint32_t effects = 0;  // All of these must be set.
  Glow glow{};
  std::array<const Trail*, 2> trails{};
  void (*animate)(const Track&, DynamicLight&, Scene&) = nullptr;
  std::span<const Spray> sprays{};
};

// An entity has only the first that fits.
constexpr Aura kAuras[] = {
    {kEffectRocket, {200, kRocketLight}, {&kSmokeTrail, &kFireTrail}},
    {kEffectBlaster | kEffectTracker, {200, kGreenLight}, {&kGreenBolt}},
    {kEffectBlaster, {200, kYellowLight}, {&kYellowBolt}},
    {kEffectHyperblaster | kEffectTracker, {200, kGreenLight}},
    {kEffectHyperblaster, {200, kYellowLight}},
    {kEffectGib, {}, {&kRedDrips}},
    {kEffectGrenade, {}, {&kSmokeTrail}},
    {kEffectFlies, {}, {}, flies},
    {kEffectBfg | kEffectAnimateAllFast, {200, kGreenLight}, {}, bfg_cloud},
    {kEffectBfg, {0, kGreenLight}, {}, bfg_flare},
    {kEffectTrap, {100, {1, 0.8F, 0.1F}}, {}, trap_flicker, kTrapSprays},
    {kEffectFlag1, {225, {1, 0.1F, 0.1F}}, {&kRedFlag}},
    {kEffectFlag2, {225, {0.1F, 0.1F, 1}}, {&kBlueFlag}},
    {kEffectTagTrail, {225, kYellowLight}, {&kTag}},
    {kEffectTrackerTrail | kEffectTracker, {550, kDarkness}, {}, dark_pulse},
    {kEffectTrackerTrail, {155, kDarkness}, {}, dark_shell},
    {kEffectTracker, {200, kDarkness}, {&kDarkSpiral}},
    {kEffectGreenGib, {}, {&kGreenDrips}},
    {kEffectIonRipper, {100, {1, 0.5F, 0.5F}}, {&kIonTrail}},
    {kEffectBlueHyperblaster, {200, {0, 0, 1}}},
    {kEffectPlasma | kEffectAnimateAllFast, {130, {1, 0.5F, 0.5F}}, {&kYellowBolt}},
    {kEffectPlasma, {130, {1, 0.5F, 0.5F}}},
    {},
};

// Players see the light of these on themselves, and no particles.
constexpr std::uint32_t kSeenOnSelf = kEffectFlag1 | kEffectFlag2 | kEffectTagTrail | kEffectTrackerTrail;

const Aura& aura_of(std::uint32_t effects) {
  return *std::ranges::find_if(kAuras, [&](const Aura& aura) { return (aura.effects & ~effects) == 0; });
}

struct EventLook {
  EntityEvent event{};
  Noise noise{};
  Spray spray{};
};

constexpr EventLook kEvents[] = {
    {EntityEvent::kItemRespawn,
     {.name = "items/respawn1.wav", .channel = kWeaponChannel, .attenuation = kHeardNearby},
     {.count = 64,
      .colours = shades(0xd4, 4),
      .scatter = cube(8),
      .drift = cube(8),
      .weight = 16,
      .life = {1, 1.3F}}},
    {EntityEvent::kFootstep, {.name = "player/step?.wav", .variants = "1234", .channel = kBodyChannel}},
    {EntityEvent::kFallShort, {"player/land1.wav"}},
    {EntityEvent::kFall, {"*fall2.wav"}},
    {EntityEvent::kFallFar, {"*fall1.wav"}},
    {EntityEvent::kPlayerTeleport,
     {.name = "misc/tele1.wav", .channel = kWeaponChannel, .attenuation = kHeardNearby},
     kTeleportSpray},
};

void keep_spraying(const Spray& spray, const Track& track, Stage& stage) {
  const FrameTiming& timing = stage.level.timing;
  if (!timing.is_key(track.seen)) return;
  for (int puff = 0; puff < kPuffs; puff++) {
    const float share = static_cast<float>(puff) / kPuffs;
    stage.particles.spray(spray, track.origin_at(share), {},
                          timing.time_of(track.seen - 1.0) + share * kFrameSeconds);
  }
}

}  // namespace

void emit_particles(Track& track, Stage& stage) {
  const WireEntity& state = track.state;
  if ((state.effects & kEffectTeleporter) != 0) keep_spraying(kTeleporterPad, track, stage);
  if (state.models[0] == 0 || state.number == stage.level.slot + 1) return;

  const Aura& aura = aura_of(state.effects);
  for (std::size_t i = 0; i < aura.trails.size(); i++) {
    if (aura.trails[i] != nullptr) stage.particles.lay(*aura.trails[i], track.travel, track.trails[i]);
  }
  for (const Spray& spray : aura.sprays) keep_spraying(spray, track, stage);
}

void show_aura(const Track& track, Stage& stage, Scene& scene) {
  const WireEntity& state = track.state;
  const bool is_own = state.number == stage.camera.entity;
  if (state.models[0] == 0 && !is_own) return;

  const Aura& aura = aura_of(is_own ? state.effects & kSeenOnSelf : state.effects);
  DynamicLight light{stage.origin_of(state.number), aura.glow.colour, aura.glow.radius};
  if (aura.animate != nullptr && !is_own) aura.animate(track, light, scene);
  if (light.radius > 0) scene.lights.push_back(light);
}

void start_event(const EventAt& what, Stage& stage) {
  const EventLook* const look = std::ranges::find(kEvents, what.event, &EventLook::event);
  if (look == std::end(kEvents)) return;
  if (what.event == EntityEvent::kFootstep && !stage.settings.footsteps.is_on()) return;
  stage.speaker.play_from(look->noise, what.entity);
  stage.particles.spray(look->spray, what.origin, {}, stage.time);
}

void preload_events(Speaker& speaker) {
  for (const EventLook& look : kEvents) speaker.preload(look.noise);
}

}  // namespace bulkhead::view
