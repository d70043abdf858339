#include "host/server/service/dormancy.h"

namespace bulkhead {

void Dormancy::advance(bool has_errands) {
  if (is_in_use()) stir();
  const bool is_due = services_.now - stirred_at_ >= std::chrono::duration<double>(delay_.number());
  // A checkpoint is no reason to wake, but no step may be left half done.
  const bool has_work = has_errands || (match_.game && (match_.game->busy() || match_.game->has_queued()));
  asleep_ = services_.settings.is_dedicated() && delay_.is_on() && is_due && (asleep_ || !has_work);
  match_.dormant = asleep_ && match_.playing();
}

bool Dormancy::is_in_use() const {
  bool has_clients = false;
  roster_.for_each([&](const Client&) { has_clients = true; });
  if (has_clients || match_.phase == Match::Phase::kLoading) return true;
  return match_.playing() && has_bots() && !with_bots_.is_on();
}

// A mod may keep the edict of an empty slot in use, so only one that can be seen counts.
bool Dormancy::has_bots() const {
  const Snapshot& world = match_.level->snapshot;
  for (const Snapshot::Entity& entity : world.entities) {
    if (entity.state.number > roster_.size()) break;
    if (world.slots_in_use[entity.state.number - 1]) return true;
  }
  return false;
}

}  // namespace bulkhead
