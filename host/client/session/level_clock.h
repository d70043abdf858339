#pragma once

#include <algorithm>

#include "host/client/session/level_state.h"

namespace bulkhead {

// The game time that is drawn. It runs on by itself, and is kept between the last two frames: a late frame
// stops it, and an early one pulls it along.
class LevelClock {
 public:
  void advance(double seconds) { time_ += seconds; }
  void go_to(const LevelState& level) { time_ = end_of(level); }
  // Whether it has run past the newest frame, so that a demo's next is due.
  bool is_past(const LevelState& level) const { return time_ > end_of(level); }

  Moment settle(const LevelState& level) {
    const double end = end_of(level), length = level.timing.seconds();
    time_ = std::clamp(time_, end - length, end);
    return {time_, std::clamp(static_cast<float>(1 - (end - time_) / length), 0.F, 1.F), {}, {}};
  }

 private:
  static double end_of(const LevelState& level) { return level.timing.time_of(level.frame.number); }

  double time_ = 0;
};

}  // namespace bulkhead
