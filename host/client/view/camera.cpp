#include "host/client/view/camera.h"

#include "host/client/view/tracks.h"
#include "shared/abi/appearance.h"

namespace bulkhead::view {
namespace {

constexpr float kLongestEyeStep = 256;  // Along any axis. More than that in one frame is a teleport.
constexpr float kUsualFov = 90, kWidestFov = 170;
constexpr float kClassicAspect = 4.F / 3;
// Origins are in eighths, so this keeps the eye from lying exactly in a water surface, which would then
// vanish.
constexpr Vec3 kOffPlane = cube(1.F / 16);

Vec3 from_quarters(const WirePlayer::Quarters& value) { return Vec3(value[0], value[1], value[2]) * 0.25F; }
Vec3 view_angles(const WirePlayer& player) {
  return Vec3(player.view_angles[0], player.view_angles[1], player.view_angles[2]) * (360.F / 65536);
}
float fov_of(const WirePlayer& player) {
  return player.fov == 0 ? kUsualFov : std::min<float>(player.fov, kWidestFov);
}

SceneEntity held_weapon(const Camera& camera, const WirePlayer& before, const WirePlayer& now, float share) {
  const bool animates = now.gun.frame != 0 && now.gun_model == before.gun_model;
  return {
      .origin = camera.eye + lerp(from_quarters(before.gun.offset), from_quarters(now.gun.offset), share),
      .angles = camera.angles + lerp(from_quarters(before.gun.angles), from_quarters(now.gun.angles), share),
      .frame = now.gun.frame,
      .old_frame = animates ? before.gun.frame : now.gun.frame,
      .old_share = 1 - share,
      .flags = kRenderMinLight | kRenderDepthHack | kRenderWeaponModel,
      .mirrored = camera.weapon_side < 0};
}

}  // namespace

float brightness(std::string_view style, double time) {
  if (style.empty()) return 1;
  const char letter = style[static_cast<std::uint64_t>(time / kFrameSeconds) % style.size()];
  return static_cast<float>(std::max(letter - 'a', 0)) / ('m' - 'a');
}

Camera Camera::at(const Moment& moment, const LevelState& level, const ViewSettings& settings,
                  bool teleported) {
  const WirePlayer& now = level.frame.player;
  const Vec3 step = from_eighths(now.origin) - from_eighths(level.previous_player.origin);
  const bool jumped =
      std::ranges::any_of(step.v, [](float along) { return std::abs(along) > kLongestEyeStep; });
  const WirePlayer& before = teleported || jumped ? now : level.previous_player;
  const float share = moment.share;
  // Mods move the weapon and kick the view in key frames.
  const int divisor = level.timing.divisor;
  const WirePlayer& key = divisor == 1 ? now : level.key_player;
  const WirePlayer& key_before = divisor == 1 ? before : level.previous_key_player;
  const float key_share = (std::max(level.frame.number, 0) % divisor + share) / divisor;

  Camera camera;
  camera.entity = level.slot >= 0 ? level.slot + 1 : -1;
  camera.body = moment.origin && is_finite(*moment.origin)
                    ? *moment.origin
                    : lerp(from_eighths(before.origin), from_eighths(now.origin), share);
  camera.eye = camera.body + lerp(from_quarters(before.view_offset), from_quarters(now.view_offset), share) +
               kOffPlane;

  // The server turns the view of the dead, of one who chases another, and at an intermission.
  const bool steers = now.move_type < static_cast<int>(PmoveType::kDead);
  camera.angles = steers && moment.angles && is_finite(*moment.angles)
                      ? *moment.angles
                      : lerp_angles(view_angles(before), view_angles(now), share);
  if (settings.kick_angles.is_on())
    camera.angles = camera.angles +
                    lerp(from_quarters(key_before.kick_angles), from_quarters(key.kick_angles), key_share);
  camera.basis = Basis::of(camera.angles);
  camera.fov = std::lerp(fov_of(before), fov_of(now), share);

  const int hand = settings.hand.integer();
  camera.weapon_side = hand == ViewSettings::kLeftHand ? -1 : hand == ViewSettings::kNoHand ? 0 : 1;
  camera.weapon = held_weapon(camera, key_before, key, key_share);
  return camera;
}

void frame_scene(const Camera& camera, const LevelState& level, const ViewSettings& settings, Rect viewport,
                 double time, Scene& scene) {
  scene.viewport = viewport;
  scene.origin = camera.eye;
  scene.angles = camera.angles;
  scene.eye_offset = 0;
  scene.time = time;

  // A wide screen shows more at the sides, and as much above and below as a 4:3 one.
  const float aspect = viewport.width > 0 && viewport.height > 0 ? viewport.width / viewport.height : 1;
  const float weapon_fov = settings.gun_fov.number();
  scene.fov_y = scaled_fov(camera.fov, 1 / kClassicAspect);
  scene.fov_x = scaled_fov(scene.fov_y, aspect);
  scene.weapon_fov_y = camera.fov > weapon_fov ? scaled_fov(weapon_fov, 1 / kClassicAspect) : 0;

  const Frame& frame = level.frame;
  scene.flags = frame.player.rdflags;
  for (std::size_t i = 0; i < scene.blend.size(); i++)
    scene.blend[i] = settings.blend.is_on() ? frame.player.blend[i] / 255.F : 0;
  scene.area_bits = frame.area_bits;
  if (frame.area_bytes == 0) scene.area_bits.fill(255);
  for (int style = 0; style < kMaxAssets; style++)
    scene.light_styles[style] = brightness(level.configstrings[kCsLightStyles + style], time);
}

}  // namespace bulkhead::view
