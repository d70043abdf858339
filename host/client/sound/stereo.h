#pragma once

#include <cstdint>

namespace bulkhead {

// Frames a second, in all that is mixed. SDL converts for a device that wants another rate.
inline constexpr int kMixRate = 48000;

// A frame of sound, whose full scale is 1; or a gain for each ear.
struct Stereo {
  float left = 0, right = 0;

  bool operator==(const Stereo&) const = default;
};

constexpr Stereo operator+(Stereo a, Stereo b) { return {a.left + b.left, a.right + b.right}; }
constexpr Stereo operator*(Stereo a, Stereo b) { return {a.left * b.left, a.right * b.right}; }
constexpr Stereo operator*(Stereo a, float k) { return {a.left * k, a.right * k}; }

// From the interleaved samples of one frame, mono or stereo.
constexpr Stereo stereo_from(const std::int16_t* frame, int channels) {
  return {frame[0] / 32768.F, frame[channels - 1] / 32768.F};
}

}  // namespace bulkhead
