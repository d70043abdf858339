#pragma once

#include <optional>

#include "host/server/match/match.h"

namespace bulkhead {

// Rung 5: the last map, and then the last build, that worked.
class Fallbacks {
 public:
  // A level that is being played is left for another.
  void remember(const Plan& played);

  bool empty() const { return !last_ && !last_build_; }
  // What to try in place of `failed`. Each is offered once.
  Plan take(const Plan& failed, bool build_is_to_blame);

 private:
  std::optional<Plan> last_, last_build_;  // The second is from before the build of the first.
};

}  // namespace bulkhead
