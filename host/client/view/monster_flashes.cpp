// A monster's flash has a number for each muzzle in each pose, which gives both the gun and where it is.
#include "host/client/view/muzzle_flashes.h"
#include "host/client/view/sprays.h"

namespace bulkhead::view {
namespace {

enum class Exhaust { kNone, kSmoke, kSmokeAndDust };

struct Gun {
  Vec3 colour{};  // Zero for no light.
  Noise noise{};
  Exhaust exhaust = Exhaust::kNone;
  Range radius{200, 232};
  float seconds = kFlashSeconds;
};

constexpr Gun machine_gun(const Noise& noise) { return {kYellowLight, noise, Exhaust::kSmokeAndDust}; }

constexpr Gun kInfantryGun = machine_gun({"infantry/infatck1.wav"});
constexpr Gun kSoldierGun = machine_gun({"soldier/solatck3.wav"});
constexpr Gun kGunnerGun = machine_gun({"gunner/gunatck2.wav"});
constexpr Gun kTankGun = machine_gun({"tank/tnkatk2?.wav", "abcde"});
constexpr Gun kJorgGun = machine_gun({"boss3/xfire.wav"});
constexpr Gun kBossGun = machine_gun({.name = "infantry/infatck1.wav", .attenuation = kHeardEverywhere});
constexpr Gun kSecondGun = machine_gun({});  // The first of the pair makes the noise.
constexpr Gun kSoldierShotgun{kYellowLight, {"soldier/solatck1.wav"}, Exhaust::kSmoke};
constexpr Gun kSoldierBlaster{kYellowLight, {"soldier/solatck2.wav"}};
constexpr Gun kTankBlaster{kYellowLight, {"tank/tnkatck3.wav"}};
constexpr Gun kFlyerBlaster{kYellowLight, {"flyer/flyatck3.wav"}};
constexpr Gun kMedicBlaster{kYellowLight, {"medic/medatck1.wav"}};
constexpr Gun kHoverBlaster{kYellowLight, {"hover/hovatck1.wav"}};
constexpr Gun kFloaterBlaster{kYellowLight, {"floater/fltatck1.wav"}};
constexpr Gun kMakronBlaster{kYellowLight, {"makron/blaster.wav"}};
constexpr Gun kGreenBlaster{kGreenLight, {"tank/tnkatck3.wav"}};
constexpr Gun kLightRocket{kRocketLight, {"chick/chkatck2.wav"}};
constexpr Gun kTankRocket{kRocketLight, {"tank/tnkatck1.wav"}};
constexpr Gun kBossRocket{kRocketLight, {"tank/rocket.wav"}};
constexpr Gun kGunnerGrenade{{1, 0.5F, 0}, {"gunner/gunatck3.wav"}};
constexpr Gun kDisruptor{kDarkness, {"weapons/disint2.wav"}};
constexpr Gun kRail{kRailLight};
constexpr Gun kBfg{{0.5F, 1, 0.5F}};
constexpr Gun kPlasmaBeam{.colour = kYellowLight, .radius = {300, 400}, .seconds = 2 * kFrameSeconds};
constexpr Gun kUnlit{};

// The numbers after the run before, up to `last`.
struct Run {
  std::uint8_t last;
  const Gun* gun;
};

// clang-format off
constexpr Run kRuns[] = {
    {3, &kTankBlaster},      {22, &kTankGun},         {25, &kTankRocket},      {38, &kInfantryGun},
    {40, &kSoldierBlaster},  {42, &kSoldierShotgun},  {44, &kSoldierGun},      {52, &kGunnerGun},
    {56, &kGunnerGrenade},   {57, &kLightRocket},     {59, &kFlyerBlaster},    {60, &kMedicBlaster},
    {61, &kRail},            {62, &kHoverBlaster},    {69, &kInfantryGun},     {72, &kBossRocket},
    {77, &kBossGun},         {81, &kBossRocket},      {82, &kFloaterBlaster},  {83, &kSoldierBlaster},
    {84, &kSoldierShotgun},  {85, &kSoldierGun},      {86, &kSoldierBlaster},  {87, &kSoldierShotgun},
    {88, &kSoldierGun},      {89, &kSoldierBlaster},  {90, &kSoldierShotgun},  {91, &kSoldierGun},
    {92, &kSoldierBlaster},  {93, &kSoldierShotgun},  {94, &kSoldierGun},      {95, &kSoldierBlaster},
    {96, &kSoldierShotgun},  {97, &kSoldierGun},      {98, &kSoldierBlaster},  {99, &kSoldierShotgun},
    {100, &kSoldierGun},     {101, &kBfg},            {118, &kMakronBlaster},  {119, &kUnlit},
    {125, &kJorgGun},        {131, &kSecondGun},      {132, &kBfg},            {137, &kSecondGun},
    {138, &kBossGun},        {139, &kSecondGun},      {140, &kUnlit},          {141, &kInfantryGun},
    {142, &kLightRocket},    {143, &kSoldierBlaster}, {146, &kGreenBlaster},   {147, &kRail},
    {148, &kDisruptor},      {149, &kGreenBlaster},   {150, &kRail},           {151, &kPlasmaBeam},
    {152, &kBossGun},        {153, &kSecondGun},      {155, &kUnlit},          {190, &kGreenBlaster},
    {191, &kBossRocket},     {194, &kUnlit},          {210, &kPlasmaBeam},
};

// Forward, right and up from the monster's origin, in tenths of a unit. Each row names its first number.
constexpr std::int16_t kMuzzles[][3] = {
    {207, -185, 287},  {166, -215, 301},  {118, -239, 321},  {229, -7, 253},    {222, 62, 223},     // 1
    {194, 131, 186},   {194, 188, 186},   {179, 250, 186},   {141, 305, 206},   {93, 353, 221},     // 6
    {47, 384, 221},    {-11, 404, 241},   {-65, 412, 241},   {32, 401, 247},    {117, 367, 260},    // 11
    {189, 313, 260},   {244, 244, 264},   {271, 171, 272},   {285, 91, 280},    {271, 22, 280},     // 16
    {249, -28, 280},   {216, -70, 264},   {62, 291, 491},    {69, 238, 491},    {83, 178, 495},     // 21
    {266, 71, 131},    {182, 75, 154},    {172, 103, 179},   {170, 128, 201},   {151, 141, 218},    // 26
    {118, 172, 231},   {114, 202, 210},   {90, 230, 189},    {139, 186, 177},   {154, 156, 158},    // 31
    {102, 152, 251},   {-19, 151, 282},   {-124, 130, 202},  {127, 92, 94},     {253, 43, 228},     // 36
    {127, 92, 94},     {253, 43, 228},    {127, 92, 94},     {253, 43, 228},    {346, 45, 225},     // 41
    {335, 29, 238},    {324, 29, 255},    {324, 41, 253},    {309, 23, 269},    {305, 7, 239},      // 46
    {309, 6, 247},     {333, 28, 224},    {53, -193, 84},    {53, -193, 84},    {53, -193, 84},     // 51
    {53, -193, 84},    {248, -90, 390},   {121, 134, -145},  {121, -74, -145},  {121, 54, 165},     // 56
    {300, 180, 280},   {325, -8, 100},    {184, 74, 96},     {300, 300, 885},   {300, 300, 885},    // 61
    {300, 300, 885},   {300, 300, 885},   {300, 300, 885},   {300, 300, 885},   {160, -225, 912},   // 66
    {160, -334, 867},  {160, -428, 833},  {320, -400, 700},  {320, -400, 700},  {320, -400, 700},   // 71
    {320, -400, 700},  {320, -400, 700},  {220, 160, 100},   {220, 80, 100},    {220, -80, 100},    // 76
    {220, -160, 100},  {325, -8, 100},    {250, 121, -32},   {250, 121, -32},   {250, 121, -32},    // 81
    {91, 112, 10},     {91, 112, 10},     {91, 112, 10},     {366, 119, -224},  {366, 119, -224},   // 86
    {366, 119, -224},  {331, 41, -125},   {331, 41, -125},   {331, 41, -125},   {347, 55, -97},     // 91
    {347, 55, -97},    {347, 55, -97},    {378, 115, 121},   {414, 115, 73},    {414, 115, 73},     // 96
    {170, -195, 629},  {-36, -241, 595},  {-16, -193, 595},  {-1, -144, 595},   {20, -76, 595},     // 101
    {34, 13, 595},     {37, 111, 595},    {-3, 223, 595},    {-60, 330, 595},   {-93, 364, 595},    // 106
    {-70, 350, 595},   {-21, 290, 595},   {39, 173, 595},    {61, 58, 595},     {59, -44, 595},     // 111
    {42, -141, 595},   {24, -188, 595},   {-18, -255, 595},  {-173, 78, 724},   {785, -471, 960},   // 116
    {785, -471, 960},  {785, -471, 960},  {785, -471, 960},  {785, -471, 960},  {785, -471, 960},   // 121
    {785, 467, 960},   {785, 467, 960},   {785, 467, 960},   {785, 467, 960},   {785, 467, 960},    // 126
    {785, 467, 960},   {63, -90, 1112},   {320, 400, 700},   {320, 400, 700},   {320, 400, 700},    // 131
    {320, 400, 700},   {320, 400, 700},   {560, -320, 320},  {560, 320, 320},   {420, 240, 500},    // 136
    {160, 0, 0},       {160, 0, 0},       {160, 0, 0},       {240, 0, 60},      {325, -8, 100},     // 141
    {121, 54, 165},    {320, 0, 60},      {577, 145, 888},   {560, 320, 320},   {620, -200, 840},   // 146
    {320, 0, 60},      {610, -320, 120},  {610, 320, 120},   {170, -620, 910},  {680, 120, 860},    // 151
    {475, 560, 890},   {540, 520, 910},   {580, 400, 910},   {680, 300, 880},   {740, 200, 880},    // 156
    {730, 110, 870},   {730, 30, 870},    {700, -120, 870},  {670, -200, 900},  {-200, 760, 900},   // 161
    {-80, 740, 900},   {0, 720, 900},     {100, 710, 890},   {230, 700, 870},   {320, 640, 850},    // 166
    {400, 580, 840},   {480, 500, 830},   {540, 420, 820},   {560, 340, 820},   {580, 260, 820},    // 171
    {600, 160, 820},   {590, 60, 810},    {580, -20, 800},   {570, -100, 790},  {540, -180, 780},   // 176
    {420, -320, 800},  {360, -400, 780},  {684, 109, 821},   {685, 86, 851},    {687, 64, 888},     // 181
    {687, 51, 845},    {688, 48, 805},    {688, 61, 854},    {687, 80, 902},    {685, 95, 874},     // 186
    {0, 0, -50},       {0, 0, -50},       {0, 0, -50},       {0, 0, -50},       {690, -176, 938},   // 191
    {690, -171, 898},  {690, -184, 907},  {690, -183, 943},  {690, -183, 980},  {450, -590, 922},   // 196
    {507, -547, 920},  {566, -477, 917},  {618, -388, 914},  {655, -288, 912},  {678, -189, 912},   // 201
    {686, -95, 912},   {681, 2, 913},     {661, 98, 914},    {628, 189, 917},   {583, 271, 920},    // 206
};
// clang-format on
static_assert(std::size(kMuzzles) == std::end(kRuns)[-1].last);

}  // namespace

void start_monster_flash(int entity, std::uint8_t muzzle, Stage& stage) {
  if (muzzle == 0 || muzzle > std::size(kMuzzles)) return;
  const Gun& gun = *std::ranges::lower_bound(kRuns, muzzle, {}, &Run::last)->gun;

  const Track& monster = stage.tracks[entity];
  const Basis facing = Basis::of(monster.angles());
  const auto& [forward, right, up] = kMuzzles[muzzle - 1];
  const Vec3 origin =
      monster.origin() + (facing.forward * forward + facing.right * right + Vec3(0, 0, up)) * 0.1F;

  if (gun.colour != Vec3{}) {
    const float radius = std::lerp(gun.radius.least, gun.radius.most, stage.random.up_to(1));
    stage.lingering.add_light(entity, {origin, gun.colour, radius}, {stage.time, gun.seconds});
  }
  if (gun.exhaust != Exhaust::kNone) stage.explosions.add_gun_smoke(origin, stage.time, stage.random);
  if (gun.exhaust == Exhaust::kSmokeAndDust) stage.particles.spray(chips(kDust, 40), origin, {}, stage.time);
  Noise noise = gun.noise;
  noise.channel = kWeaponChannel;
  stage.speaker.play_from(noise, entity);
}

}  // namespace bulkhead::view
