#include "host/supervisor/confine/idle_meter.h"

#include <algorithm>
#include <utility>

namespace bulkhead {

void IdleMeter::set_in_call(bool in_call, Clock::time_point now) {
  if (in_call_) in_calls_ += now - counted_until_;
  counted_until_ = now;
  in_call_ = in_call;
  is_still_ = is_still_ && !in_call;
}

void IdleMeter::sample(Clock::duration cpu_time, Clock::time_point now) {
  constexpr Clock::duration kNone{};
  if (now <= sampled_at_) return;
  set_in_call(in_call_, now);
  const Clock::duration period = now - std::exchange(sampled_at_, now);
  const Clock::duration used = cpu_time - std::exchange(cpu_time_, cpu_time);
  const Clock::duration idle = std::max(used - std::exchange(in_calls_, kNone), kNone);
  is_still_ = used == kNone && !in_call_;
  percent_ = 100 * (std::chrono::duration<double>(idle) / period);
  debt_ = std::max(debt_ + idle - period / 100 * allowed_percent_, kNone);
}

}  // namespace bulkhead
