#include "host/client/view/links.h"

#include "host/client/view/explosions.h"

namespace bulkhead::view {
namespace {

constexpr float kMostSegments = 128;
constexpr float kEyeHeight = 22;

Vec3 muzzle_of(const Camera& camera) {
  const Basis& view = camera.basis;
  return camera.weapon.origin + view.right * (2 * camera.weapon_side) + view.forward * 7 -
         view.up * (camera.weapon_side == 0 ? 4 : 3);
}

// The segments overlap evenly, so that the last one ends where the chain does.
void show_chain(const LinkLook& look, SceneEntity segment, const Vec3& start, const Vec3& end, Random random,
                Scene& scene) {
  const Vec3 direction = normalized(end - start);
  const float distance = length(end - start) - look.short_by;
  const int count = static_cast<int>(std::clamp(std::ceil(distance / look.segment), 1.F, kMostSegments));
  const float step = count > 1 ? (distance - look.segment) / (count - 1) : 0;

  // Too short a chain is one model, which reaches back from the end.
  const bool is_stub = count == 1 && look.short_by > 0;
  segment.angles = angles_along(look.backward && !is_stub ? -direction : direction);
  for (int i = 0; i < count; i++) {
    segment.origin = is_stub ? end : start + direction * (step * i);
    segment.angles[kRoll] = look.from_weapon ? std::fmod(scene.time * 1000, 360) : random.up_to(360);
    scene.entities.push_back(segment);
  }
}

}  // namespace

void Links::add(const LinkLook& look, Key key, const Vec3& start, const Vec3& end, const Vec3& offset,
                double time) {
  links_.replace({{time, 2 * kFrameSeconds}, key, &look, start, end, offset});
}

void Links::show(const Camera& camera, Wardrobe& wardrobe, Scene& scene) {
  for (const Link& link : links_.alive_at(scene.time)) {
    const LinkLook& look = *link.look;
    SceneEntity segment{.model = wardrobe.model(look.model),
                        .origin = {},
                        .angles = {},
                        .frame = look.frame,
                        .flags = look.flags};

    // The server's idea of where the player is lags behind the view.
    const bool is_own = camera.entity > 0 && link.key.first == camera.entity;
    Vec3 start = (is_own ? camera.eye - Vec3{0, 0, kEyeHeight} : link.start) + link.offset;
    Vec3 end = link.end;
    if (is_own && look.from_weapon) {
      start = muzzle_of(camera);
      end = camera.eye + camera.basis.forward * length(link.end - camera.eye);
      segment.frame = 1;
      show_heat_rings(start, normalized(end - start), scene);
    }
    segment.old_frame = segment.frame;
    if (!std::isfinite(length(end - start))) continue;

    const Random flicker = Random::at(scene.time, link.key.first);
    show_sphere(look.at_start, start, 1, flicker, scene);
    if (segment.model != ModelId::kNone) {
      show_chain(look, segment, start, end, flicker, scene);
    } else {
      show_dotted_line(start, end, look.stand_in, flicker, scene);
    }
  }
}

}  // namespace bulkhead::view
