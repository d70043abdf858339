#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "shared/math/vec3.h"

namespace bulkhead::view {

// SplitMix64: quick to seed, and the same on every platform.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  // For what flickers. It changes 30 times in a second of game time, however often that is drawn.
  static Random at(double time, int key) {
    return Random(static_cast<std::uint64_t>(time * 30) << 20 ^ static_cast<std::uint64_t>(key));
  }

  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>((next() >> 32) * count >> 32); }
  float up_to(float most) { return static_cast<float>(next() >> 40) * 0x1p-24F * most; }
  float around_zero(float most) { return up_to(2 * most) - most; }
  Vec3 within(const Vec3& box) { return {around_zero(box[0]), around_zero(box[1]), around_zero(box[2])}; }
  Vec3 direction() { return normalized(within({1, 1, 1})); }
  Vec3 level_direction() {
    const float angle = up_to(2 * std::numbers::pi_v<float>);
    return {std::cos(angle), std::sin(angle), 0};
  }

 private:
  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  std::uint64_t state_;
};

}  // namespace bulkhead::view
