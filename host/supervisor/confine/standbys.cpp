#include "host/supervisor/confine/standbys.h"

#include <fmt/core.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "host/core/files/disk.h"
#include "host/supervisor/confine/descriptor_state.h"
#include "host/supervisor/confine/process_facts.h"

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr std::chrono::seconds kTimeToReport{1};

// The same file with the same rights, but a position of its own and no locks.
Opened private_copy(const Call& call, int fd, const DescriptorState& state) {
  std::error_code gone;
  if (!std::filesystem::is_regular_file(call.descriptor(fd), gone)) return Opened::failed(ESPIPE);
  Opened copy = open_now(call.descriptor(fd), state.flags & (O_ACCMODE | O_APPEND | O_SYNC));
  if (copy) lseek(copy.fd, state.position, SEEK_SET);
  return copy;
}

// A connection cannot be rolled back, and a standby must not keep it open. It finds it broken instead.
Opened broken_connection(const Call& call, int fd) {
  int ends[2];
  if (!protocol_of(call, fd).starts_with("TCP") ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return Opened::failed(ENOTSOCK);
  close(ends[1]);
  return Opened::from(ends[0]);
}

bool has_ended(pid_t pid, int options) {
  siginfo_t end{};
  return waitid(P_PID, pid, &end, WEXITED | WNOHANG | options) != 0 || end.si_pid != 0;
}

}  // namespace

Standbys::Standbys(std::uint64_t memory, Warden& warden)
    : memory_(memory), warden_(warden), watched_(epoll_create1(EPOLL_CLOEXEC)) {}

void Standbys::allow(StepId step) {
  withdraw_allowance();
  allowed_ = step;
}

void Standbys::withdraw_allowance() {
  if (const auto step = std::exchange(allowed_, std::nullopt)) lose(*step, "the game process made no copy");
  if (auto waiting = std::exchange(waiting_, std::nullopt)) waiting->call.finish(EAGAIN);
}

bool Standbys::answer_clone(Call& call, std::string working_folder) {
  if (!allowed_ || waiting_) return false;
  Waiting request{std::move(call), std::move(working_folder)};
  if (coming_) {
    waiting_.emplace(std::move(request));
  } else {
    start_copy(std::move(request));
  }
  return true;
}

// With its only thread held in the call, nothing about the process can change.
void Standbys::start_copy(Waiting waiting) {
  Call& call = waiting.call;
  Coming coming{{*std::exchange(allowed_, std::nullopt), 0, nullptr, 0, std::move(waiting.working_folder)},
                {},
                std::chrono::steady_clock::now()};
  std::string obstacle;
  if (status_number(call.thread(), "Threads") != 1) {
    obstacle = "the mod has threads";
  } else {
    for (const auto& [fd, state] : descriptors_of(call)) {
      for (const HeldLock& lock : state.locks) {
        // A database is in the middle of a transaction, which a rollback would take up again.
        if (lock.is_exclusive != 0 && lock.is_flock == 0) obstacle = "the mod has a file locked for writing";
        if (coming.standby.locks.size() < std::tuple_size_v<HeldLocks>) coming.standby.locks.push_back(lock);
      }
      Opened ours = private_copy(call, fd, state);
      if (ours.error == ESPIPE) ours = broken_connection(call, fd);
      if (ours) coming.descriptors.push_back({fd, std::move(ours.fd), (state.flags & O_CLOEXEC) != 0});
    }
  }
  if (!obstacle.empty()) {
    lose(coming.standby.step, std::move(obstacle));
    return call.finish(EAGAIN);
  }
  coming_.emplace(std::move(coming));
  call.proceed();
}

void Standbys::answer_copy(Call& call, pid_t caller) {
  const auto is_caller = [&](const Standby& standby) { return standby.pid == caller; };
  if (caller <= 0 || std::ranges::any_of(dying_, is_caller)) return call.finish(EAGAIN);
  const bool is_new = coming_ && std::ranges::none_of(held_, is_caller);
  if (is_new) {
    for (const Replacement& each : coming_->descriptors)
      call.replace_descriptor(each.theirs, each.ours, each.close_on_exec);
  }
  kill(caller, SIGSTOP);  // It takes effect before the call returns.
  call.finish(EAGAIN);
  if (!is_new) return;

  news_.push_back({coming_->standby.step, ""});
  held_.push_back(watch(std::move(coming_->standby), caller));
  const auto memory_held = [&] {
    std::uint64_t total = 0;
    for (const Standby& standby : held_) total += standby.memory;
    return total;
  };
  while (held_.size() > 1 && memory_held() > memory_) {
    const StepId oldest = std::ranges::min_element(held_, {}, &Standby::step)->step;
    drop(oldest);
    lose(oldest, "together they would hold more than sv_game_memory");
  }
  settle_coming();
}

void Standbys::settle_coming() {
  coming_.reset();
  if (auto waiting = std::exchange(waiting_, std::nullopt)) start_copy(std::move(*waiting));
}

Standbys::Standby Standbys::watch(Standby standby, pid_t pid) {
  warden_.charge(cpu_time(pid));
  standby.pid = pid;
  standby.memory = private_memory(pid);
  standby.pidfd = Opened::from(syscall(SYS_pidfd_open, pid, 0)).fd;
  epoll_event event{EPOLLIN, {}};
  epoll_ctl(watched_, EPOLL_CTL_ADD, standby.pidfd, &event);
  return standby;
}

// The first process of a PID namespace only keeps that open.
pid_t Standbys::find_stray(pid_t group, pid_t running) const {
  for (const std::string& name : names_in("/proc")) {
    const pid_t pid = parse_number<pid_t>(name).value_or(0);
    const auto is_it = [&](const Standby& standby) { return standby.pid == pid; };
    if (pid > 0 && pid != running && getpgid(pid) == group && status_number(pid, "NSpid") != 1 &&
        std::ranges::none_of(held_, is_it) && std::ranges::none_of(dying_, is_it))
      return pid;
  }
  return 0;
}

void Standbys::review(pid_t group, pid_t running, bool running_has_ended) {
  if (running_has_ended) withdraw_allowance();
  const bool overdue = coming_ && std::chrono::steady_clock::now() - coming_->since > kTimeToReport;
  if (coming_ && (overdue || running_has_ended)) {
    const pid_t stray = find_stray(group, running);
    if (stray == 0 || overdue || has_ended(stray, WNOWAIT)) {
      if (stray != 0) discard(watch({}, stray));
      lose(coming_->standby.step, "the system could not copy the game process");
      settle_coming();
    }
  }

  epoll_event ended{};
  if (epoll_wait(watched_, &ended, 1, 0) <= 0) return;
  std::erase_if(dying_, [](const Standby& standby) { return has_ended(standby.pid, 0); });
  std::erase_if(held_, [&](const Standby& standby) {
    if (!has_ended(standby.pid, 0)) return false;
    lose(standby.step, "a standby was killed");
    return true;
  });
}

void Standbys::discard(Standby standby) {
  kill(standby.pid, SIGKILL);
  dying_.push_back(std::move(standby));
}

void Standbys::drop(StepId step) {
  const auto found = std::ranges::find(held_, step, &Standby::step);
  if (found == held_.end()) return;
  discard(std::move(*found));
  held_.erase(found);
}

std::optional<Standbys::Standby> Standbys::take(StepId step) {
  const auto found = std::ranges::find(held_, step, &Standby::step);
  if (found == held_.end()) return std::nullopt;
  Standby standby = std::move(*found);
  held_.erase(found);
  standby.pidfd = nullptr;
  return standby;
}

void skip_to_ends_of_logs(Call& call) {
  for (const auto& [fd, state] : descriptors_of(call)) {
    const int access = state.flags & O_ACCMODE;
    if (access == O_RDONLY || (access == O_RDWR && state.position == 0)) continue;
    const Opened copy = private_copy(call, fd, state);
    if (copy && lseek(copy.fd, 0, SEEK_END) >= 0)
      call.replace_descriptor(fd, copy.fd, (state.flags & O_CLOEXEC) != 0);
  }
}

}  // namespace bulkhead
