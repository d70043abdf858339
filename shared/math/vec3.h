#pragma once

#include <cmath>
#include <cstddef>

namespace bulkhead {

// Laid out as the game API's float[3]. Sums run left to right and round to float at every step, because
// clients predict with the same arithmetic.
struct Vec3 {
  float v[3] = {};

  constexpr Vec3() = default;
  constexpr Vec3(float x, float y, float z) : v{x, y, z} {}

  constexpr float& operator[](std::size_t axis) { return v[axis]; }
  constexpr float operator[](std::size_t axis) const { return v[axis]; }
  constexpr bool operator==(const Vec3& o) const { return v[0] == o[0] && v[1] == o[1] && v[2] == o[2]; }
};

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
constexpr Vec3 operator-(const Vec3& a) { return {-a[0], -a[1], -a[2]}; }
constexpr Vec3 operator*(const Vec3& a, float k) { return {a[0] * k, a[1] * k, a[2] * k}; }
constexpr float dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline float length(const Vec3& a) { return std::sqrt(dot(a, a)); }

constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// Of length 1, unless it has no length. Dividing by the length would round differently from the clients.
inline Vec3 normalized(const Vec3& a) {
  const float size = length(a);
  return size == 0 ? a : a * (1 / size);
}

constexpr Vec3 lerp(const Vec3& from, const Vec3& to, float fraction) {
  return from + (to - from) * fraction;
}

inline bool is_finite(const Vec3& a) {
  return std::isfinite(a[0]) && std::isfinite(a[1]) && std::isfinite(a[2]);
}

}  // namespace bulkhead
