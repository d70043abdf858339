#include "host/supervisor/confine/warden.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "host/supervisor/confine/process_facts.h"

namespace bulkhead {
namespace {

// Each takes kernel memory.
constexpr rlim_t kMaxQueuedSignals = 1024;

constexpr std::time_t kSecondsBetweenLooksAtTheStill = 5;

// The hard limit too. Even root cannot raise that again, having dropped its capabilities.
bool lower_limit(pid_t process, __rlimit_resource resource, rlim_t value) {
  rlimit limit{};
  if (prlimit(process, resource, nullptr, &limit) != 0) return false;
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, value);
  return prlimit(process, resource, &limit, nullptr) == 0;
}

}  // namespace

Warden::Warden(const Limits& limits, std::span<const int> passed)
    : limits_(limits), idle_(limits.idle_cpu_percent, IdleMeter::Clock::now()) {
  for (const int fd : passed) {
    if (fcntl(fd, F_GET_SEALS) >= 0) shared_memory_.emplace_back(fcntl(fd, F_DUPFD_CLOEXEC, 0));
  }
}

bool Warden::take_charge(pid_t process) {
  process_ = process;
  idle_ = IdleMeter(limits_.idle_cpu_percent, IdleMeter::Clock::now());
  charged_ = {};
  seconds_between_looks_ = 0;
  if (timer_.get() < 0) timer_ = kj::AutoCloseFd(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK));
  return timer_.get() >= 0 && set_timer() &&
         (!caps_address_space(limits_) || lower_limit(process, RLIMIT_AS, limits_.memory)) &&
         lower_limit(process, RLIMIT_NOFILE, limits_.descriptors) &&
         lower_limit(process, RLIMIT_SIGPENDING, kMaxQueuedSignals);
}

// Where the kernel does not cap its memory, a process could take too much of it in a longer time.
bool Warden::set_timer() {
  const std::time_t seconds = is_still() && limits_.caps_address_space ? kSecondsBetweenLooksAtTheStill : 1;
  const itimerspec setting{{seconds, 0}, {seconds, 0}};
  return std::exchange(seconds_between_looks_, seconds) == seconds ||
         timerfd_settime(timer_, 0, &setting, nullptr) == 0;
}

void Warden::set_in_call(bool in_call) {
  idle_.set_in_call(in_call, IdleMeter::Clock::now());
  set_timer();
}

std::uint64_t Warden::memory_held() const {
  std::uint64_t held = private_memory(process_);
  for (const kj::AutoCloseFd& file : shared_memory_) {
    struct stat status {};
    if (fstat(file, &status) == 0) held += status.st_blocks * S_BLKSIZE;
  }
  return held;
}

std::optional<ProcessEnd> Warden::inspect_if_due() {
  std::uint64_t periods = 0;
  if (read(timer_, &periods, sizeof periods) <= 0) return std::nullopt;
  idle_.sample(cpu_time(process_) + charged_, IdleMeter::Clock::now());
  set_timer();
  if (is_still()) return std::nullopt;
  if (idle_.is_over_share()) {
    return ProcessEnd{.description = fmt::format("was killed for using {:.0f}% of a core between calls, "
                                                 "where {}% is allowed; raise sv_game_idle_cpu to allow more",
                                                 idle_.percent(), limits_.idle_cpu_percent),
                      .for_idle_cpu = true};
  }
  if (const std::uint64_t held = memory_held(); held > limits_.memory) {
    return ProcessEnd{
        fmt::format("was killed for holding {} MiB, where {} are allowed; raise sv_game_memory to allow more",
                    held >> 20, limits_.memory >> 20)};
  }
  return std::nullopt;
}

Usage Warden::usage() const {
  Usage usage;
  usage.memory = std::max(caps_address_space(limits_) ? address_space(process_) : 0, memory_held());
  usage.threads = static_cast<int>(status_number(process_, "Threads"));
  usage.descriptors = open_descriptors(process_);
  usage.idle_cpu_percent = idle_.percent();
  return usage;
}

}  // namespace bulkhead
