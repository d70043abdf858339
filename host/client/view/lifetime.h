// What an effect looks like depends only on its age, so it is the same at any frame rate.
#pragma once

#include <algorithm>
#include <vector>

#include "shared/protocol/wire.h"

namespace bulkhead::view {

struct Lifetime {
  // An effect that is further ahead than this was left behind by a jump back in time.
  static constexpr double kFurthestAhead = 1;

  double start = 0;
  float seconds = 0;

  float age(double time) const { return static_cast<float>(std::max(time - start, 0.0)); }
  bool is_over(double time) const { return time >= start + seconds || time < start - kFurthestAhead; }
};

// At most `kMost` effects, each with a member `life`. The oldest makes way for one more.
template <typename Effect, std::size_t kMost>
class Pool {
 public:
  void add(const Effect& effect) {
    if (effects_.size() == kMost) effects_.erase(effects_.begin());
    effects_.push_back(effect);
  }

  // In place of any with the same `key`.
  void replace(const Effect& effect) {
    std::erase_if(effects_, [&](const Effect& other) { return other.key == effect.key; });
    add(effect);
  }

  // Forgets those that are over.
  std::vector<Effect>& alive_at(double time) {
    std::erase_if(effects_, [&](const Effect& effect) { return effect.life.is_over(time); });
    return effects_;
  }

 private:
  std::vector<Effect> effects_;
};

}  // namespace bulkhead::view
