#include "shared/movement/slide.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

namespace bulkhead::movement {
namespace {

constexpr float kStepHeight = 18;
constexpr int kMaxImpacts = 4;

// Takes out the part that goes into a plane, and a little more so that the next trace clears it.
Vec3 deflected(const Vec3& velocity, const Vec3& normal) {
  constexpr float kOverbounce = 1.01f;
  constexpr double kNegligible = 0.1;
  Vec3 result = velocity - normal * (dot(velocity, normal) * kOverbounce);
  for (float& part : result.v) {
    if (std::abs(part) < kNegligible) part = 0;
  }
  return result;
}

bool enters_another(const Vec3& velocity, std::span<const Vec3> normals, const Vec3& except) {
  for (const Vec3& normal : normals) {
    if (&normal != &except && dot(velocity, normal) < 0) return true;
  }
  return false;
}

// A velocity that goes into none of the planes in contact: along one, along the crease of two, or none at
// all. Each try starts from the outcome of the last, and the crease is not of unit length.
Vec3 along_planes(Vec3 velocity, std::span<const Vec3> normals) {
  for (const Vec3& normal : normals) {
    velocity = deflected(velocity, normal);
    if (!enters_another(velocity, normals, normal)) return velocity;
  }
  if (normals.size() != 2) return {};
  const Vec3 crease = cross(normals[0], normals[1]);
  return crease * dot(crease, velocity);
}

void slide(Body& body) {
  const Vec3 first_velocity = body.velocity;
  std::array<Vec3, kMaxImpacts> normals;  // Of what it has hit since it last made headway.
  std::size_t contacts = 0;
  float seconds_left = body.seconds;
  for (int impact = 0; impact < kMaxImpacts; ++impact) {
    const Trace trace = body.trace(body.origin, body.origin + body.velocity * seconds_left);
    if (trace.allsolid != 0) {
      body.velocity[2] = 0;  // A stuck player must not gather speed for a fall.
      return;
    }
    if (trace.fraction > 0) {
      body.origin = trace.endpos;
      contacts = 0;
    }
    if (trace.fraction == 1) break;

    body.touch(trace.ent);
    seconds_left -= seconds_left * trace.fraction;
    normals[contacts++] = trace.plane.normal;
    body.velocity = along_planes(body.velocity, std::span(normals).first(contacts));
    if (dot(body.velocity, first_velocity) <= 0) {  // Turning back would make it shiver in corners.
      body.velocity = {};
      break;
    }
  }
  if (body.move.s.time != 0)
    body.velocity = first_velocity;  // This is what carries a water jump over the edge.
}

float flat_distance_squared(const Vec3& from, const Vec3& to) {
  const Vec3 way = to - from;
  return way[0] * way[0] + way[1] * way[1];
}

Vec3 raised(const Vec3& point, float by) { return {point[0], point[1], point[2] + by}; }

}  // namespace

// Tries the move twice, as it is and from one step higher, and keeps the one that gets farther.
void step_and_slide(Body& body) {
  const Vec3 start = body.origin;
  Body high = body;
  slide(body);

  high.origin = raised(start, kStepHeight);
  if (!high.fits_at(high.origin)) return;
  slide(high);
  const Trace landing = high.trace(high.origin, raised(high.origin, -kStepHeight));
  if (landing.allsolid == 0) high.origin = landing.endpos;

  if (flat_distance_squared(start, body.origin) > flat_distance_squared(start, high.origin)) return;
  if (landing.plane.normal[2] < kFloorNormal) return;
  body.origin = high.origin;
  body.velocity = {high.velocity[0], high.velocity[1],
                   body.velocity[2]};  // A ramp still throws the player up.
}

}  // namespace bulkhead::movement
