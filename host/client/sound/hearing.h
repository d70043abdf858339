// How loud a sound in the world is in each ear, by Quake II's rules.
#pragma once

#include <algorithm>

#include "host/client/sound/audio.h"
#include "host/client/sound/stereo.h"

namespace bulkhead {

// A falloff is the share of the volume that is lost with each unit of distance.
inline constexpr float kLoopFalloff = 0.003F;

inline float falloff_of(float attenuation) {
  constexpr float kStatic = 3;
  return attenuation * (attenuation == kStatic ? 0.001F : 0.0005F);
}

// Each is from 0 to 1, whatever the numbers. A sound straight ahead is at half its volume in both ears.
inline Stereo gains_at(const Listener& listener, const Vec3& origin, float falloff) {
  constexpr float kFullVolumeWithin = 80;
  const Vec3 offset = origin - listener.origin;
  const float nearness = 1 - std::max(length(offset) - kFullVolumeWithin, 0.F) * falloff;
  const float side = dot(listener.right, normalized(offset));
  if (!(nearness > 0) || std::isnan(side)) return {};
  const float right = (1 + std::clamp(side, -1.F, 1.F)) / 2;
  return Stereo{1 - right, right} * std::min(nearness, 1.F);
}

}  // namespace bulkhead
