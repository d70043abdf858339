#include "host/server/vitals.h"

#include <algorithm>
#include <utility>

namespace bulkhead {

void Histogram::add(Duration duration) {
  const double seconds = std::max(std::chrono::duration<double>(duration).count(), 0.0);
  buckets_.at(std::ranges::lower_bound(kBounds, seconds) - kBounds.begin())++;
  total_seconds_ += seconds;
}

void Vitals::note_step(const Step& step, Time now) {
  step_costs_.add(step.cost);
  // A frame that cost the level is followed by a step of the loader's.
  const std::optional<Time> due = std::exchange(frame_due_, std::nullopt);
  if (due && step.request.frames() > 0) frame_times_.add(now - *due);
}

void Vitals::note_fault(const Fault& fault) {
  if (const auto kind = static_cast<std::size_t>(fault.kind); kind < faults_.size()) faults_.at(kind)++;
}

}  // namespace bulkhead
