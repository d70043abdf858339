#pragma once

#include <algorithm>

#include "shared/base/time.h"

namespace bulkhead {

// Evens out when frames leave. The time that it takes to make one varies, so each is held back until somewhat
// after the usual time.
class Pacer {
 public:
  // When to send a frame that was due to start, and is ready, at those times. It is held for at most
  // `longest`.
  Time release(Time due, Time ready, Duration longest) {
    const Duration took = std::max(ready - due, Duration());
    if (frames_ == 0) usual_ = std::min(took, longest);
    frames_ = std::min(frames_ + 1, kMemory);
    usual_ += std::clamp(took - usual_, -usual_, longest) / frames_;  // A hitch counts for little.
    return std::clamp(due + usual_ + std::min(usual_, longest * 3 / 4), ready, ready + longest);
  }

 private:
  static constexpr int kMemory = 32;

  Duration usual_{};
  int frames_ = 0;
};

}  // namespace bulkhead
