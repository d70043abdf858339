#pragma once

#include "shared/base/time.h"

namespace bulkhead {

// Says when game frames are due. Each is worked out from one fixed moment rather than from the frame before,
// so neither rounding nor lateness adds up.
class GameClock {
 public:
  static constexpr Duration kFrame =
      std::chrono::milliseconds(100);  // Of game time, unless sv_fps divides it.
  // A server that is later than this gives up the lost frames rather than racing through them.
  static constexpr Duration kCatchUp = std::chrono::milliseconds(250);

  // The first frame is due one frame from now.
  void restart(Time now);
  void set_frame_time(Duration frame) { frame_ = frame; }
  Duration frame_time() const { return frame_; }
  void set_scale(Time now, double scale);

  // kNever while the scale is 0.
  Time due() const;
  void frame_started(Time now);

 private:
  Duration frame_ = kFrame;
  Time anchor_{};
  Duration ahead_ = kFrame;  // Game time from the anchor to the next frame.
  double scale_ = 1;
};

}  // namespace bulkhead
