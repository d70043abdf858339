#include "host/client/view/muzzle_flashes.h"

#include "shared/protocol/server_reader.h"

namespace bulkhead::view {
namespace {

struct PlayerFlash {
  int weapon = 0;
  Vec3 colour{};
  std::array<Noise, 3> noises{};
  float radius = 200;
  float seconds = kFlashSeconds;
  Spray spray{};
};

constexpr Noise shot(std::string_view name) { return {.name = name, .channel = kWeaponChannel}; }
constexpr Noise reload(std::string_view name) { return {.name = name, .delay = 0.1F}; }
constexpr Noise bullet(float delay = 0) {
  return {.name = "weapons/machgf?b.wav", .variants = "12345", .channel = kWeaponChannel, .delay = delay};
}

// A player who comes or goes is told as a flash too.
constexpr PlayerFlash shimmer(int number, const Vec3& light, const Colours& colours) {
  return {.weapon = number,
          .colour = light,
          .noises = {shot("weapons/grenlf1a.wav")},
          .spray = {.count = 500,
                    .colours = colours,
                    .scatter = {16, 16, 28},
                    .lift = 4,
                    .drift = cube(20),
                    .life = {1, 1.3F}}};
}
constexpr PlayerFlash glare(int number, const Vec3& light) {
  return {.weapon = number, .colour = light, .seconds = kFrameSeconds};
}

constexpr PlayerFlash kFlashes[] = {
    {0, kYellowLight, {shot("weapons/blastf1a.wav")}},                                  // Blaster.
    {1, kYellowLight, {bullet()}},                                                      // Machine gun.
    {2, kYellowLight, {shot("weapons/shotgf1b.wav"), reload("weapons/shotgr1b.wav")}},  // Shotgun.
    {3, {1, 0.25F, 0}, {bullet()}},  // Chain gun, at three speeds.
    {4, {1, 0.5F, 0}, {bullet(), bullet(0.05F)}, 225},
    {5, kYellowLight, {bullet(), bullet(0.033F), bullet(0.066F)}, 250},
    {6, kRailLight, {shot("weapons/railgf1a.wav")}},                                    // Rail gun.
    {7, kRocketLight, {shot("weapons/rocklf1a.wav"), reload("weapons/rocklr1b.wav")}},  // Rocket.
    {8, {1, 0.5F, 0}, {shot("weapons/grenlf1a.wav"), reload("weapons/grenlr1b.wav")}},  // Grenade.
    shimmer(9, kGreenLight, kSlime),                                                    // Joining.
    shimmer(10, {1, 0, 0}, shades(0x40)),                                               // Leaving.
    shimmer(11, kYellowLight, kEmbers),                                                 // Respawning.
    {12, kGreenLight, {shot("weapons/bfg__f1y.wav")}},                                  // BFG.
    {13, kYellowLight, {shot("weapons/sshotf1b.wav")}},                                 // Super shotgun.
    {14, kYellowLight, {shot("weapons/hyprbf1a.wav")}},                                 // Hyperblaster.
    {16, {1, 0.5F, 0.5F}, {shot("weapons/rippfire.wav")}},                              // Ion ripper.
    {17, {0, 0, 1}, {shot("weapons/hyprbf1a.wav")}},                                    // Blue hyperblaster.
    {18, {1, 0.5F, 0.5F}, {shot("weapons/plasshot.wav")}},                              // Phalanx.
    {30, {0.9F, 0.7F, 0}, {shot("weapons/nail1.wav")}},                                 // Flechette rifle.
    {32, kYellowLight, {shot("weapons/shotg2.wav")}},                                   // Second shotgun.
    glare(33, kYellowLight),                                                            // Heat beam.
    {34, kGreenLight, {shot("weapons/blastf1a.wav")}},                                  // Green blaster.
    {35, kDarkness, {shot("weapons/disint2.wav")}},                                     // Disruptor.
    glare(36, {1, 0, 0}),  // A bomb, at four strengths.
    glare(37, kYellowLight),
    glare(38, {0, 0, 1}),
    glare(39, {0, 1, 1}),
};

}  // namespace

void start_player_flash(int entity, std::uint8_t weapon, Stage& stage) {
  constexpr int kSilenced = svc::MuzzleFlash::kSilenced;
  const PlayerFlash* const flash = std::ranges::find(kFlashes, weapon & ~kSilenced, &PlayerFlash::weapon);
  if (flash == std::end(kFlashes)) return;
  const bool silenced = (weapon & kSilenced) != 0;

  const Track& shooter = stage.tracks[entity];
  const Basis facing = Basis::of(shooter.angles());
  const Vec3 muzzle = stage.origin_of(entity) + facing.forward * 18 + facing.right * 16;
  const float radius = flash->radius * (silenced ? 0.5F : 1) + stage.random.up_to(32);
  stage.lingering.add_light(entity, {muzzle, flash->colour, radius}, {stage.time, flash->seconds});
  stage.particles.spray(flash->spray, shooter.origin(), {}, stage.time);
  for (const Noise& noise : flash->noises) stage.speaker.play_from(noise, entity, silenced ? 0.2F : 1);
}

void preload_player_flashes(Speaker& speaker) {
  for (const PlayerFlash& flash : kFlashes) {
    for (const Noise& noise : flash.noises) speaker.preload(noise);
  }
}

}  // namespace bulkhead::view
