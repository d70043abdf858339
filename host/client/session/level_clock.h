#pragma once

#include <algorithm>

#include "host/client/session/level_state.h"

namespace bulkhead {

// The game time that is drawn. It runs on by itself, and is kept between the last two frames: a late frame
// stops it, and an early one pulls it along.
class LevelClock {
 public:
  void advance(double seconds) { time_ += seconds; }
  void go_to(const Frame& frame) { time_ = frame.number * kFrameSeconds; }
  // Whether it has run past the frame, so that a demo's next is due.
  bool is_past(const Frame& frame) const { return time_ > frame.number * kFrameSeconds; }

  Moment settle(const Frame& newest) {
    const double end = newest.number * kFrameSeconds;
    time_ = std::clamp(time_, end - kFrameSeconds, end);
    return {time_, std::clamp(static_cast<float>(1 - (end - time_) / kFrameSeconds), 0.F, 1.F), {}, {}};
  }

 private:
  double time_ = 0;
};

}  // namespace bulkhead
