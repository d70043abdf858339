#include "gameproc/checkpoint/clock_tape.h"

#include <dlfcn.h>
#include <sys/time.h>

#include <ctime>
#include <limits>
#include <utility>

namespace bulkhead {
namespace {

constexpr std::int64_t kSecond = 1'000'000'000, kMicrosecond = 1000;

thread_local ClockTape* running = nullptr;

// Rounded down to what the caller can tell, which makes a loop's readings repeats. Negative after an error.
std::int64_t read_clock(clockid_t clock, std::int64_t resolution) {
  static const auto real = reinterpret_cast<decltype(&clock_gettime)>(dlsym(RTLD_NEXT, "clock_gettime"));
  timespec now{};
  if (real(clock, &now) != 0) return -1;
  const std::int64_t nanoseconds = now.tv_sec * kSecond + now.tv_nsec / resolution * resolution;
  return running != nullptr ? running->read(clock, nanoseconds) : nanoseconds;
}

// These serve for either width of time_t.
template <typename Seconds>
Seconds tell_seconds(Seconds* out) {
  const auto now = static_cast<Seconds>(read_clock(CLOCK_REALTIME, kSecond) / kSecond);
  if (out != nullptr) *out = now;
  return now;
}

template <typename Pair>
int tell_time(clockid_t clock, std::int64_t resolution, Pair& out) {
  const std::int64_t now = read_clock(clock, resolution);
  if (now < 0) return -1;
  auto& [seconds, fraction] = out;
  seconds = now / kSecond;
  fraction = now % kSecond / resolution;
  return 0;
}

template <typename Pair>
int tell_time_of_day(Pair& out, void* zone) {
  if (zone != nullptr) *static_cast<struct timezone*>(zone) = {};
  return tell_time(CLOCK_REALTIME, kMicrosecond, out);
}

}  // namespace

ClockTape::ClockTape(Board::Clock& record, std::vector<ClockReading> earlier)
    : record_(record), earlier_(std::move(earlier)), outer_(std::exchange(running, this)) {
  record_.count = 0;
}

ClockTape::~ClockTape() { running = outer_; }

std::int64_t ClockTape::read(int clock, std::int64_t nanoseconds) {
  if (next_ < earlier_.size() && earlier_[next_].clock == clock) {
    nanoseconds = earlier_[next_].nanoseconds;
    if (earlier_[next_].repeats-- <= 1) next_++;
  }
  if (record_.count >= record_.readings.size()) return nanoseconds;
  ClockReading* const last = record_.count > 0 ? &record_.readings[record_.count - 1] : nullptr;
  if (last != nullptr && last->clock == clock && last->nanoseconds == nanoseconds &&
      last->repeats < std::numeric_limits<std::uint32_t>::max()) {
    last->repeats++;
  } else {
    record_.readings[record_.count++] = {nanoseconds, clock, 1};
  }
  return nanoseconds;
}

}  // namespace bulkhead

using bulkhead::kMicrosecond;

#pragma GCC visibility push(default)
extern "C" {

time_t time(time_t* out) noexcept { return bulkhead::tell_seconds(out); }
int gettimeofday(timeval* out, void* zone) noexcept { return bulkhead::tell_time_of_day(*out, zone); }
int clock_gettime(clockid_t clock, timespec* out) noexcept { return bulkhead::tell_time(clock, 1, *out); }
clock_t clock() noexcept {
  return bulkhead::read_clock(CLOCK_PROCESS_CPUTIME_ID, kMicrosecond) / kMicrosecond;
}

#ifdef __i386__
// What those are called in a mod that was built with _TIME_BITS=64.
using WideTime = std::int64_t[2];
std::int64_t __time64(std::int64_t* out) noexcept { return bulkhead::tell_seconds(out); }
int __gettimeofday64(WideTime* out, void* zone) noexcept { return bulkhead::tell_time_of_day(*out, zone); }
int __clock_gettime64(clockid_t clock, WideTime* out) noexcept { return bulkhead::tell_time(clock, 1, *out); }
#endif
}
#pragma GCC visibility pop
