#pragma once

#include <algorithm>

#include "shared/base/time.h"

namespace bulkhead {

// Limits a rate, on real time. It lets a burst's worth through at once, and then goes into debt for
// whatever is spent last, so an amount need not be known before it is allowed.
class TokenBucket {
 public:
  explicit TokenBucket(double per_second, double burst_seconds = 1)
      : per_second_(per_second), burst_seconds_(burst_seconds), tokens_(per_second * burst_seconds) {}

  double per_second() const { return per_second_; }
  void set_per_second(double per_second) { per_second_ = per_second; }

  bool allows(Time now) {
    const double seconds = std::chrono::duration<double>(now - filled_at_).count();
    tokens_ = std::min(per_second_ * burst_seconds_, tokens_ + seconds * per_second_);
    filled_at_ = now;
    return tokens_ > 0;
  }

  void spend(std::size_t amount) { tokens_ -= static_cast<double>(amount); }

 private:
  double per_second_, burst_seconds_, tokens_;
  Time filled_at_{};
};

}  // namespace bulkhead
