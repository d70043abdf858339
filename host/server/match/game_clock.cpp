#include "host/server/match/game_clock.h"

#include <algorithm>

namespace bulkhead {

using std::chrono::round;

void GameClock::restart(Time now) {
  anchor_ = now;
  ahead_ = frame_;
}

void GameClock::set_scale(Time now, double scale) {
  if (scale == scale_) return;
  ahead_ = std::max(ahead_ - round<Duration>((now - anchor_) * scale_), Duration::zero());
  anchor_ = now;
  scale_ = scale;
}

Time GameClock::due() const {
  constexpr std::chrono::years kForever(100);
  if (scale_ <= 0 || ahead_ / scale_ > kForever) return kNever;
  return anchor_ + round<Duration>(ahead_ / scale_);
}

void GameClock::frame_started(Time now) {
  if (now - due() > kCatchUp) return restart(now);
  ahead_ += frame_;
}

}  // namespace bulkhead
