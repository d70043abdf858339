#pragma once

#include <string_view>

#include "shared/base/result.h"
#include "shared/base/time.h"

namespace bulkhead {

// How often something may happen: `burst` times at once, and then once in each `interval`.
struct Rate {
  Duration interval{};
  int burst = 5;

  // LIMIT[/PERIOD[s|m|h]][*BURST], as in 15, 5/min or 2/10s*4. A LIMIT of 0 is none. An error is the end of a
  // sentence about the cvar.
  static Result<Rate> parse(std::string_view text);
  static Status check(std::string_view text);

  bool is_unlimited() const { return interval == Duration::zero(); }
  Rate times(int factor) const { return {interval / factor, burst * factor}; }
};

// What one party has left of a Rate. It is only the moment by which all that was taken will have grown back.
class Allowance {
 public:
  // False, and nothing is taken, if none is left.
  bool take(const Rate& rate, Time now);
  void give_back(const Rate& rate) { whole_at_ -= rate.interval; }
  bool is_whole(Time now) const { return whole_at_ <= now; }

 private:
  Time whole_at_{};
};

}  // namespace bulkhead
