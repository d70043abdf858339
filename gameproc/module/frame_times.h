#pragma once

#include <chrono>
#include <optional>
#include <utility>

namespace bulkhead {

// For TIMESCALE. It is laid out as the SDK's frame_times_t.
struct FrameTimes {
  float real, unscaled, scaled, scale;
};

class FrameTimer {
 public:
  // Until then it reads no clock, since a journal keeps each reading.
  void start() { is_running_ = true; }

  // A frame always has the same length in game time, so the scale changes how long it should take.
  void begin_frame(float game_seconds, float scale) {
    const float unscaled = scale > 0 ? game_seconds / scale : game_seconds;
    times_ = {unscaled, unscaled, game_seconds, scale};
    if (!is_running_) return;
    const auto now = std::chrono::steady_clock::now();
    if (const auto last = std::exchange(last_, now))
      times_.real = std::chrono::duration<float>(now - *last).count();
  }
  const FrameTimes& times() const { return times_; }

 private:
  bool is_running_ = false;
  std::optional<std::chrono::steady_clock::time_point> last_;
  FrameTimes times_{0.1F, 0.1F, 0.1F, 1};
};

}  // namespace bulkhead
