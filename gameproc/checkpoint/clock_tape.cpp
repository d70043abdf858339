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
using bulkhead::kSecond;
using bulkhead::read_clock;

#pragma GCC visibility push(default)
extern "C" {

time_t time(time_t* out) noexcept {
  const time_t now = read_clock(CLOCK_REALTIME, kSecond) / kSecond;
  if (out != nullptr) *out = now;
  return now;
}

int gettimeofday(timeval* out, void* zone) noexcept {
  const std::int64_t now = read_clock(CLOCK_REALTIME, kMicrosecond);
  *out = {now / kSecond, now % kSecond / kMicrosecond};
  if (zone != nullptr) *static_cast<struct timezone*>(zone) = {};
  return 0;
}

int clock_gettime(clockid_t clock, timespec* out) noexcept {
  const std::int64_t now = read_clock(clock, 1);
  if (now < 0) return -1;
  *out = {now / kSecond, now % kSecond};
  return 0;
}

clock_t clock() noexcept { return read_clock(CLOCK_PROCESS_CPUTIME_ID, kMicrosecond) / kMicrosecond; }
}
#pragma GCC visibility pop
