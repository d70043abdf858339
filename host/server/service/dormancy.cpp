#include "host/server/service/dormancy.h"

namespace bulkhead {
namespace {

// Mods bring their bots into a new level late: some after ten seconds.
constexpr int kDelaysForNewLevel = 3;

}  // namespace

void Dormancy::advance(bool has_errands) {
  if (is_in_use()) stir();
  if (match_.phase == Match::Phase::kLoading) loaded_at_ = services_.now;
  const std::chrono::duration<double> delay(delay_.number());
  const bool is_due =
      services_.now - stirred_at_ >= delay && services_.now - loaded_at_ >= kDelaysForNewLevel * delay;
  // A checkpoint is no reason to wake, but no step may be left half done.
  const bool has_work = has_errands || (match_.game && (match_.game->busy() || match_.game->has_queued()));
  asleep_ = services_.settings.is_dedicated() && delay_.is_on() && is_due && (asleep_ || !has_work);
  match_.dormant = asleep_ && match_.playing();
}

bool Dormancy::is_in_use() const {
  bool has_clients = false;
  roster_.for_each([&](const Client&) { has_clients = true; });
  return has_clients ||
         (match_.playing() && match_.level->snapshot.slots_in_use.any() && !with_bots_.is_on());
}

}  // namespace bulkhead
