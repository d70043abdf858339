#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "host/client/sound/stereo.h"

namespace bulkhead {

// Keeps a mix within full scale. It turns a loud passage down as a whole, where clipping each peak would
// crackle, and leaves a quiet one exactly as it is.
class Limiter {
 public:
  void apply(std::span<Stereo> mix) {
    for (Stereo& frame : mix) {
      peak_ = std::max({kKnee, peak_ * kRelease, std::abs(frame.left), std::abs(frame.right)});
      // Leaves the knee with a slope of 1, and nears full scale without reaching it.
      const float excess = peak_ - kKnee;
      const float allowed = kKnee + excess / (1 + excess / (1 - kKnee));
      frame = frame * (allowed / peak_);
    }
  }

 private:
  static constexpr float kKnee = 0.75F;
  static constexpr float kReleaseSeconds = 0.25F;
  static constexpr float kRelease = 1 - 1 / (kReleaseSeconds * kMixRate);

  float peak_ = kKnee;
};

}  // namespace bulkhead
