// A scene may hold any number. These make one fit for use.
#pragma once

#include <cmath>

#include "shared/math/vec3.h"

namespace bulkhead::render {

// What is not a number becomes `low`.
constexpr float bounded(float value, float low, float high) {
  return value > low ? (value < high ? value : high) : low;
}

constexpr Vec3 bounded(const Vec3& value, float low, float high) {
  return {bounded(value[0], low, high), bounded(value[1], low, high), bounded(value[2], low, high)};
}

inline Vec3 finite_or_zero(const Vec3& value) { return is_finite(value) ? value : Vec3{}; }

// The fraction of a cycle, from 0 to 1. A float would be too coarse for the whole count after some hours.
inline float phase_of(double cycles) {
  return std::isfinite(cycles) ? static_cast<float>(cycles - std::floor(cycles)) : 0;
}

}  // namespace bulkhead::render
