#pragma once

#include "shared/base/time.h"

namespace bulkhead {

// Keeps a client's moves from adding up to more time than has passed: 1,800 ms of them in each 1,600.
//
// It goes by real time and not by frames, so a game that hangs or recovers costs nobody a move. What a period
// leaves unused is good for the next, so neither do packets that were held up and then come all at once.
class MoveBudget {
 public:
  // False, and nothing is spent, if `length` is more than is left.
  bool spend(Duration length, Time now) { return spend(length, now, false); }
  // For a guess at a move that was lost. It may be too long, so it gets only what real ones will not need.
  bool spend_spare(Duration length, Time now) { return spend(length, now, true); }

 private:
  static constexpr Duration kPeriod = std::chrono::milliseconds(1600),
                            kGrant = std::chrono::milliseconds(1800);

  bool spend(Duration length, Time now, bool only_spare);

  Time period_began_ = kNever;
  Duration left_ = 2 * kGrant;
};

}  // namespace bulkhead
