#include "host/server/match/fallbacks.h"

#include <utility>

namespace bulkhead {

void Fallbacks::remember(const Plan& played) {
  if (last_ && !last_->mod->same_build(*played.mod)) last_build_ = last_;
  last_ = played;
}

Plan Fallbacks::take(const Plan& failed, bool build_is_to_blame) {
  if (!last_) return *std::exchange(last_build_, std::nullopt);
  // Both have changed, and the new build deserves the old map. Another mod may not know what to do with it.
  if (!build_is_to_blame && last_->mod->game == failed.mod->game && !last_->mod->same_build(*failed.mod) &&
      last_->map->name != failed.map->name)
    return {failed.mod, last_->map, last_->spawn_point};
  return *std::exchange(last_, std::nullopt);
}

}  // namespace bulkhead
