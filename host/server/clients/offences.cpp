#include "host/server/clients/offences.h"

#include <utility>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kFailuresToBlock = 2;
constexpr std::size_t kMaxRemembered = 64;

std::string whole(const Words& command) { return to_lower(command.join(0)); }
std::string with_any_words(const Words& command) { return to_lower(command[0]) + "\n"; }

}  // namespace

void Offences::add(Weight weight, Time now) {
  for (int i = 0; i < static_cast<int>(weight); i++) strikes_.add(now);
}

bool Offences::counts_failed_move(Time now) {
  if (now < next_move_counts_at_) return false;
  next_move_counts_at_ = now + std::chrono::seconds(1);
  return true;
}

void Offences::note_failure_of(const Words& command, Weight weight) {
  if (failures_.size() >= kMaxRemembered) failures_.clear();
  failures_[weight == Weight::kHitch ? whole(command) : with_any_words(command)] += static_cast<int>(weight);
}

void Offences::note_suspicion(Duration undone, Time now) {
  if (std::exchange(was_suspected_, true)) trial_ends_at_ = now + undone + std::chrono::seconds(1);
}

bool Offences::blocks(const Words& command) const {
  const auto blocked = [&](const std::string& key) {
    const auto found = failures_.find(key);
    return found != failures_.end() && found->second >= kFailuresToBlock;
  };
  return !failures_.empty() && (blocked(whole(command)) || blocked(with_any_words(command)));
}

}  // namespace bulkhead
