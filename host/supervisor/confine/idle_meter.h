// Tells how much CPU time a process burns while nobody waits for it.
//
// Reading its CPU clock at each call would cost two system calls a frame. So only the calls' length is noted,
// and the process is given the benefit of one busy core for all of that time.
#pragma once

#include <chrono>

namespace bulkhead {

class IdleMeter {
 public:
  using Clock = std::chrono::steady_clock;

  // How far a process may get ahead of its share, so that a burst of work in a thread is no offence.
  static constexpr std::chrono::milliseconds kCredit{500};

  IdleMeter(int allowed_percent, Clock::time_point now)
      : allowed_percent_(allowed_percent), sampled_at_(now), counted_until_(now) {}

  void set_in_call(bool in_call, Clock::time_point now);

  // `cpu_time` is all that the process has used in its life.
  void sample(Clock::duration cpu_time, Clock::time_point now);

  // Of one core, between the last two samples.
  double percent() const { return percent_; }
  bool is_over_share() const { return debt_ > kCredit; }
  // Whether it did not run at all between the last two samples, and has had no call since.
  bool is_still() const { return is_still_; }

 private:
  int allowed_percent_;
  bool in_call_ = false, is_still_ = false;
  Clock::time_point sampled_at_;
  Clock::time_point counted_until_;
  Clock::duration in_calls_{};  // From sampled_at_ to counted_until_.
  Clock::duration cpu_time_{};
  Clock::duration debt_{};
  double percent_ = 0;
};

}  // namespace bulkhead
