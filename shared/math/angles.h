#pragma once

#include <cmath>
#include <numbers>

#include "shared/math/vec3.h"

namespace bulkhead {

// Places in a vector of angles, which are in degrees. A positive pitch looks down.
inline constexpr int kPitch = 0;
inline constexpr int kYaw = 1;
inline constexpr int kRoll = 2;

inline constexpr float kRadiansInDegree = std::numbers::pi_v<float> / 180;

// From 0 to 360.
inline float yaw_of(const Vec3& direction) {
  const float degrees = std::atan2(direction[1], direction[0]) / kRadiansInDegree;
  return degrees < 0 ? degrees + 360 : degrees;
}

// From -90 to 90, and never -0.
inline float pitch_of(const Vec3& direction) {
  return std::atan2(0 - direction[2], std::hypot(direction[0], direction[1])) / kRadiansInDegree;
}

// The field of view of a picture that is `ratio` times as long as one that takes in `degrees`.
inline float scaled_fov(float degrees, float ratio) {
  constexpr float kHalfRadians = kRadiansInDegree / 2;
  return std::atan(std::tan(degrees * kHalfRadians) * ratio) / kHalfRadians;
}

struct SinCos {
  float sin = 0, cos = 1;

  // The radians are rounded to float and the rest is done in double, as clients do it.
  static SinCos of(float degrees) {
    if (degrees == 0) return {degrees, 1};
    const double radians = static_cast<float>(degrees * (std::numbers::pi / 180));
    return {static_cast<float>(std::sin(radians)), static_cast<float>(std::cos(radians))};
  }
};

// The directions of something that is turned. Unturned, it faces +x and has -y on its right.
struct Basis {
  Vec3 forward, right, up;

  static constexpr Basis of(SinCos pitch, SinCos yaw, SinCos roll) {
    const float lean = roll.sin * pitch.sin;
    const float rise = roll.cos * pitch.sin;
    return {
        {pitch.cos * yaw.cos, pitch.cos * yaw.sin, -pitch.sin},
        {roll.cos * yaw.sin - lean * yaw.cos, -lean * yaw.sin - roll.cos * yaw.cos, -roll.sin * pitch.cos},
        {rise * yaw.cos + roll.sin * yaw.sin, rise * yaw.sin - roll.sin * yaw.cos, roll.cos * pitch.cos}};
  }

  static Basis of(const Vec3& angles) {
    return of(SinCos::of(angles[kPitch]), SinCos::of(angles[kYaw]), SinCos::of(angles[kRoll]));
  }

  // A vector of the world, as the turned thing sees it.
  constexpr Vec3 to_local(const Vec3& v) const { return {dot(v, forward), -dot(v, right), dot(v, up)}; }
};

}  // namespace bulkhead
