#include "host/server/clients/frame_history.h"

#include <numeric>
#include <utility>

namespace bulkhead {

Sight& FrameHistory::add(std::int32_t number, Time now) {
  Sent& sent = sent_[static_cast<unsigned>(number) % kFrameBackup];
  sent.at = now;
  sent.frame.number = number;
  sent.frame.withheld = std::min(std::exchange(withheld_, 0), 255);
  return sent.frame;
}

const FrameHistory::Sent* FrameHistory::find(std::int32_t number) const {
  if (number <= 0) return nullptr;
  const Sent& sent = sent_[static_cast<unsigned>(number) % kFrameBackup];
  return sent.frame.number == number ? &sent : nullptr;
}

void FrameHistory::acknowledge(std::int32_t number, Time now) {
  const Sent* sent = std::exchange(acknowledged_, number) != number ? find(number) : nullptr;
  if (sent != nullptr)
    round_trips_[round_trip_count_++ % round_trips_.size()] = std::max(now - sent->at, Duration());
}

// A client keeps its frames as this does, so it still has one that no later one has taken the place of.
const Sight* FrameHistory::base_for(std::int32_t number, const Dialect& dialect) const {
  const Sent* sent = find(acknowledged_);
  if (sent == nullptr) return nullptr;
  const int age = number - acknowledged_;
  return age > 0 && age <= dialect.oldest_base() && age != kFrameBackup ? &sent->frame : nullptr;
}

int FrameHistory::ping() const {
  if (round_trip_count_ == 0) return 0;
  const auto samples = static_cast<int>(std::min(round_trip_count_, round_trips_.size()));
  const Duration mean = std::accumulate(round_trips_.begin(), round_trips_.end(), Duration()) / samples;
  return static_cast<int>(std::clamp<std::int64_t>(mean / std::chrono::milliseconds(1), 0, 9999));
}

void FrameHistory::forget_frames() {
  sent_ = {};
  acknowledged_ = -1;
}

}  // namespace bulkhead
