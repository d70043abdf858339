#include "host/client/view/particles.h"

namespace bulkhead::view {
namespace {

// A trail that thins is this much denser at its start, and is at its usual spacing after this many units.
constexpr float kPuffDensity = 10, kPuffLength = 92;

float density_after(float distance) {
  return std::max(1.F, kPuffDensity - (kPuffDensity - 1) * distance / kPuffLength);
}

Spray widened_after(float distance, Spray spray) {
  const float width = distance < 12 ? 3 : distance < 22 ? 2 : 1;
  spray.scatter = spray.scatter * width;
  spray.drift = spray.drift * width;
  return spray;
}

}  // namespace

std::array<Vec3, 2> across(const Vec3& along) {
  const Vec3 first = normalized(cross(along, std::abs(along[2]) < 0.9F ? Vec3{0, 0, 1} : Vec3{1, 0, 0}));
  return {first, cross(first, along)};
}

void Particles::launch(const Spray& spray, const Vec3& origin, Vec3 direction, double time) {
  const Vec3 offset = random_.within(spray.scatter);
  if (spray.aim == Aim::kAnywhere) direction = random_.direction();
  if (spray.aim == Aim::kLevel) direction = random_.level_direction();
  if (spray.aim == Aim::kOutward) direction = normalized(offset);

  const Vec3 drift = random_.within(spray.drift);
  flights_.push_back({.life = {time, pick(spray.life)},
                      .origin = origin + offset + Vec3{0, 0, spray.lift} + direction * pick(spray.reach),
                      .velocity = drift + Vec3{0, 0, spray.rise} + direction * pick(spray.push),
                      .acceleration = Vec3{0, 0, -spray.weight} - direction * spray.pull,
                      .alpha = spray.alpha,
                      .colour = spray.colours[random_.below(spray.colours.size())]});
}

void Particles::spray(const Spray& spray, const Vec3& origin, const Vec3& direction, double time) {
  for (int i = 0; i < spray.count && !is_full(); i++) launch(spray, origin, direction, time);
}

void Particles::lay(const Trail& trail, const Stretch& stretch, TrailProgress& progress) {
  const float distance = length(stretch.to - stretch.from);
  const auto [side, up] = across(normalized(stretch.to - stretch.from));
  float along = progress.to_next;
  while (along < distance && !is_full()) {
    const float share = along / distance;
    const float travelled = progress.travelled + along;
    const float turn = travelled * trail.twist;
    launch(trail.thins ? widened_after(travelled, trail.spray) : trail.spray,
           lerp(stretch.from, stretch.to, share), side * std::cos(turn) + up * std::sin(turn),
           stretch.start + stretch.seconds * share);
    along += trail.spacing / (trail.thins ? density_after(travelled) : 1);
  }
  progress = {progress.travelled + distance, std::max(along - distance, 0.F)};
}

void Particles::expire(double time) {
  std::erase_if(flights_, [&](const Flight& flight) { return flight.life.is_over(time); });
}

void Particles::show(double time, Scene& scene) {
  expire(time);
  for (const Flight& flight : flights_) {
    if (scene.particles.size() >= kMaxParticles) return;
    if (time < flight.life.start) continue;
    const float age = flight.life.age(time);
    scene.particles.push_back({flight.origin + (flight.velocity + flight.acceleration * (age / 2)) * age,
                               flight.alpha * (1 - age / flight.life.seconds), flight.colour});
  }
}

}  // namespace bulkhead::view
