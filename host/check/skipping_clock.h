#pragma once

#include <algorithm>

#include "host/core/events/event_loop.h"

namespace bulkhead {

// A loop's events, on a clock that can leave out the waits between them. A server goes by its events' times,
// so its frames, timeouts and rate limits keep their proportions.
class SkippingClock {
 public:
  explicit SkippingClock(EventLoop& loop) : loop_(loop) {}

  // As EventLoop::next(). With `skips`, the deadline comes as soon as there is no other event.
  Event next(Time deadline, bool skips) {
    if (skips && !loop_.has_queued() && deadline > now()) skipped_ += deadline - now();
    Event event = loop_.next(deadline - skipped_);
    event.time += skipped_;
    return event;
  }

  Time now() const { return std::chrono::steady_clock::now() + skipped_; }
  Duration skipped() const { return skipped_; }
  Duration real_time() const { return std::chrono::steady_clock::now() - began_; }

 private:
  EventLoop& loop_;
  Time began_ = std::chrono::steady_clock::now();
  Duration skipped_{};
};

}  // namespace bulkhead
