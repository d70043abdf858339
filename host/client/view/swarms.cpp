#include "host/client/view/swarms.h"

#include "shared/protocol/directions.h"

namespace bulkhead::view {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

bool has_room(const Scene& scene) { return scene.particles.size() < kMaxParticles; }

// Member `index` of a swarm swings through the centre on a line of its own, and circles as it goes.
Vec3 orbit(int index, double time) {
  constexpr float kSwing = 64, kCircle = 16, kFastest = 2.55F;
  Random pace(index);
  const double yaw = time * pace.up_to(kFastest);
  const double pitch = time * pace.up_to(kFastest);
  const Vec3 circling(std::cos(pitch) * std::cos(yaw), std::cos(pitch) * std::sin(yaw), -std::sin(pitch));
  return unpack_direction(index) * (std::sin(time + index) * kSwing) + circling * kCircle;
}

}  // namespace

void show_sphere(const Sphere& sphere, const Vec3& centre, float alpha, Random random, Scene& scene) {
  for (int i = 0; i < sphere.count && has_room(scene); i++) {
    scene.particles.push_back(
        {centre + random.direction() * sphere.radius, alpha, sphere.colours[i % sphere.colours.size()]});
  }
}

void show_dotted_line(const Vec3& from, const Vec3& to, const Colours& colours, Random random, Scene& scene) {
  constexpr float kSpacing = 3, kMostDots = 512;
  const int dots = static_cast<int>(std::min(length(to - from) / kSpacing + 1, kMostDots));
  for (int i = 0; i < dots && has_room(scene); i++) {
    const Vec3 origin = lerp(from, to, static_cast<float>(i) / dots) + random.within(cube(1));
    scene.particles.push_back({origin, 1, colours[random.below(colours.size())]});
  }
}

void show_flies(const Vec3& centre, double age, Scene& scene) {
  constexpr double kVisit = 60, kGathering = 20;
  const double phase = std::fmod(std::max(age, 0.0), kVisit);
  const double present = std::min({phase, kVisit - phase, kGathering}) / kGathering;
  for (int i = 0; i < present * kDirections && has_room(scene); i += 2)
    scene.particles.push_back({centre + orbit(i, scene.time), 1, 0});
}

void show_bfg_cloud(const Vec3& centre, Scene& scene) {
  constexpr float kEdge = 90;
  for (int i = 0; i < kDirections && has_room(scene); i++) {
    const Vec3 offset = orbit(i, scene.time);
    const float outward = length(offset) / kEdge;
    scene.particles.push_back({centre + offset, 1 - outward, kSlime[static_cast<int>(outward * 7)]});
  }
}

void show_heat_rings(const Vec3& muzzle, const Vec3& direction, Scene& scene) {
  constexpr int kRings = 5, kDots = 20;
  constexpr float kApart = 32, kSpeed = 96, kRadius = 1.5F, kTaper = 10;
  constexpr Colours kColours = shades(0xd8);
  const auto [side, up] = across(direction);
  for (int ring = 0; ring < kRings; ring++) {
    const float distance = std::fmod(scene.time * kSpeed, kApart) + ring * kApart;
    const float radius = kRadius * std::min(distance / kTaper, 1.F);
    for (int dot = 0; dot < kDots && has_room(scene); dot++) {
      const float angle = kTurn * dot / kDots;
      const Vec3 offset = (side * std::cos(angle) + up * std::sin(angle)) * radius;
      scene.particles.push_back(
          {muzzle + direction * distance + offset, 0.5F, kColours[dot % kColours.size()]});
    }
  }
}

}  // namespace bulkhead::view
