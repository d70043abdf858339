#include "host/server/access/source_limit.h"

namespace bulkhead {
namespace {

constexpr int kSubscriberBits = 56;  // What providers commonly give a household.
constexpr Duration kGreedRemembered = std::chrono::seconds(5);
constexpr Duration kPurgeInterval = std::chrono::seconds(1);

}  // namespace

AddressRange SourceLimit::source_of(const Address& address) {
  return AddressRange::around(address, kSubscriberBits);
}

// A record is dropped only once it says no more than a fresh one, so no flood can wipe a debt.
SourceLimit::Record* SourceLimit::record_of(const Address& from, Time now) {
  if (now >= next_purge_at_) {
    next_purge_at_ = now + kPurgeInterval;
    std::erase_if(records_, [&](const auto& entry) {
      return entry.second.allowance.is_whole(now) && entry.second.greedy_until <= now;
    });
  }
  const AddressRange source = source_of(from);
  if (records_.size() < kMostSources) return &records_[source];
  const auto found = records_.find(source);
  return found != records_.end() ? &found->second : nullptr;
}

bool SourceLimit::take(const Address& from, const Rate& rate, Total total, Time now) {
  last_own_ = last_total_ = nullptr;
  if (rate.is_unlimited() || from.is_loopback()) return true;
  Record* record = record_of(from, now);
  if (record != nullptr) {
    last_own_ = &record->allowance;
    if (!last_own_->take(rate, now)) {
      record->greedy_until = now + kGreedRemembered;
      return false;
    }
  }
  if (total == Total::kOpen) return true;
  last_total_ = record != nullptr && record->greedy_until > now ? &greedy_total_ : &modest_total_;
  return last_total_->take(rate.times(kSharesInTotal), now);
}

void SourceLimit::give_back(const Rate& rate) {
  if (last_own_ != nullptr) last_own_->give_back(rate);
  if (last_total_ != nullptr) last_total_->give_back(rate.times(kSharesInTotal));
  last_own_ = last_total_ = nullptr;
}

}  // namespace bulkhead
