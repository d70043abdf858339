#include "host/server/access/move_budget.h"

#include <algorithm>

namespace bulkhead {
namespace {

// No more than this of a silence can be made up for.
constexpr Duration kLongestHoldUp = std::chrono::seconds(8);

}  // namespace

bool MoveBudget::spend(Duration length, Time now, bool only_spare) {
  period_began_ = std::min(period_began_, now);
  if (const Duration passed = now - period_began_; passed >= kPeriod) {
    const Duration owed = std::min(passed, kLongestHoldUp);
    left_ = std::min(left_, kGrant) + owed + (kGrant - kPeriod);
    period_began_ = now;
  }
  if (length + (only_spare ? period_began_ + kPeriod - now : Duration::zero()) > left_) return false;
  left_ -= length;
  return true;
}

}  // namespace bulkhead
