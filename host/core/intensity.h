#pragma once

#include <deque>

#include "shared/base/time.h"

namespace bulkhead {

// How often something has happened lately, as an Erlang supervisor counts restarts.
class Intensity {
 public:
  explicit Intensity(Duration period) : period_(period) {}

  // Counts one more, and returns how many that makes within the period.
  int add(Time now) {
    times_.push_back(now);
    return count(now);
  }

  int count(Time now) {
    while (!times_.empty() && now - times_.front() > period_) times_.pop_front();
    return static_cast<int>(times_.size());
  }

  void clear() { times_.clear(); }

 private:
  Duration period_;
  std::deque<Time> times_;
};

}  // namespace bulkhead
