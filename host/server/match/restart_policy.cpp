#include "host/server/match/restart_policy.h"

#include <algorithm>

namespace bulkhead {
namespace {

constexpr int kFramesToProveALevel = 50;
constexpr int kFreeStrikes = 3;
// Within their periods. Further ones are strikes, however long the level lasted.
constexpr int kFreeRestarts = 2, kFreeProvokedRestarts = 6;
constexpr Duration kFirstDelay = std::chrono::milliseconds(500);
constexpr Duration kLongestDelay = std::chrono::seconds(30);

}  // namespace

RestartPolicy::Decision RestartPolicy::decide(const Circumstances& fault, Time now) {
  // A provoked fault says little about the level, unless the mod provokes it itself each time that it starts.
  const bool too_soon = fault.loading || fault.frames_played < (fault.provoked ? 1 : kFramesToProveALevel);
  const bool too_often = fault.provoked ? provoked_restarts_.add(now) > kFreeProvokedRestarts
                                        : restarts_.add(now) > kFreeRestarts;
  strikes_ = too_soon || too_often ? strikes_ + 1 : 0;

  if (fault.has_fallback && (fault.loading || (strikes_ >= kFreeStrikes && !fault.provoked))) {
    forgive();
    return {true, {}};
  }
  if (strikes_ < kFreeStrikes) return {false, {}};
  return {false, std::min(kFirstDelay * (1 << std::min(strikes_ - kFreeStrikes, 16)), kLongestDelay)};
}

void RestartPolicy::forgive() {
  strikes_ = 0;
  restarts_.clear();
  provoked_restarts_.clear();
}

}  // namespace bulkhead
