#include "host/supervisor/confine/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "host/supervisor/confine/process_facts.h"

namespace bulkhead {
namespace {

// posix_spawn's two sets of instructions. Keeps the first failure, so that they read as a list.
class Launcher {
 public:
  Launcher() {
    posix_spawn_file_actions_init(&actions_);
    posix_spawnattr_init(&attributes_);
  }
  ~Launcher() {
    posix_spawnattr_destroy(&attributes_);
    posix_spawn_file_actions_destroy(&actions_);
  }
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;

  // Each goes by way of a number above them all, so that none overwrites another that is yet to move.
  void pass_only(std::span<const int> descriptors) {
    const int count = static_cast<int>(descriptors.size());
    for (int target = 0; target < count; ++target) {
      const int copy = fcntl(descriptors[target], F_DUPFD_CLOEXEC, count);
      if (copy < 0) return check(errno);
      copies_.emplace_back(copy);
      check(posix_spawn_file_actions_adddup2(&actions_, copy, target));
    }
    check(posix_spawn_file_actions_addclosefrom_np(&actions_, count));
  }

  void detach() {
    sigset_t signals;
    sigemptyset(&signals);
    check(posix_spawnattr_setsigmask(&attributes_, &signals));
    sigfillset(&signals);
    check(posix_spawnattr_setsigdefault(&attributes_, &signals));
    check(posix_spawnattr_setflags(&attributes_,
                                   POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));
    check(posix_spawn_file_actions_addchdir_np(&actions_, "/"));
  }

  Result<pid_t> launch(const std::filesystem::path& program, std::vector<std::string> settings,
                       std::string argument) {
    std::string path = std::filesystem::absolute(program);
    char* const arguments[] = {path.data(), argument.empty() ? nullptr : argument.data(), nullptr};
    // The mod's logs should keep the same time as the server's.
    if (const char* zone = std::getenv("TZ")) settings.push_back(fmt::format("TZ={}", zone));
    std::vector<char*> environment(settings.size() + 1);
    std::ranges::transform(settings, environment.begin(),
                           [](std::string& setting) { return setting.data(); });
    pid_t pid = 0;
    if (error_ == 0)
      check(posix_spawn(&pid, path.c_str(), &actions_, &attributes_, arguments, environment.data()));
    if (error_ != 0) return fail("cannot start {}: {}", path, std::strerror(error_));
    return pid;
  }

 private:
  void check(int error) {
    if (error_ == 0) error_ = error;
  }

  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
  std::vector<kj::AutoCloseFd> copies_;
  int error_ = 0;
};

// `which` is as for waitpid.
void reap_all(pid_t which) {
  while (waitpid(which, nullptr, 0) >= 0 || errno == EINTR) continue;
}

ProcessEnd exited_with(int status) { return {fmt::format("exited with status {}", status), 0, status}; }

}  // namespace

ProcessEnd killed_by(int signal) {
  const char* name = sigabbrev_np(signal);
  return {name != nullptr ? fmt::format("was killed by SIG{}", name)
                          : fmt::format("was killed by signal {}", signal),
          signal, 0};
}

Result<std::unique_ptr<Child>> Child::spawn(const std::filesystem::path& program,
                                            std::span<const int> descriptors,
                                            std::vector<std::string> environment, std::string argument) {
  Launcher launcher;
  launcher.pass_only(descriptors);
  launcher.detach();
  const auto pid = launcher.launch(program, std::move(environment), std::move(argument));
  if (!pid) return pid.error();
  std::unique_ptr<Child> child(new Child(*pid));
  if (!child->open_pidfd() || !child->tie_to_host()) {
    return fail("cannot watch over {}: {}; the sandbox needs Linux 5.14 or later", program.string(),
                std::strerror(errno));
  }
  return child;
}

bool Child::open_pidfd() {
  const int fd = static_cast<int>(syscall(SYS_pidfd_open, pid_, 0));
  if (fd >= 0) pidfd_ = kj::AutoCloseFd(fd);
  return fd >= 0;
}

bool Child::follow(pid_t successor) {
  if (successor == pid_) return true;
  ::kill(pid_, SIGKILL);
  reap(pid_);
  pid_ = successor;
  return open_pidfd();
}

// The host alone holds both ends of a pipe. Whichever closes first, the other raises its I/O signal, and that
// is set to be SIGKILL for the child's process group. Unlike PR_SET_PDEATHSIG, this also reaches copies of
// the child.
bool Child::tie_to_host() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  lifeline_[0] = kj::AutoCloseFd(ends[0]);
  lifeline_[1] = kj::AutoCloseFd(ends[1]);
  const auto arm = [&](int end) {
    return fcntl(end, F_SETOWN, -group_) == 0 && fcntl(end, F_SETSIG, SIGKILL) == 0 &&
           fcntl(end, F_SETFL, O_ASYNC) == 0;
  };
  return arm(ends[0]) && arm(ends[1]);
}

Child::~Child() noexcept { end_group(); }

void Child::signal(int number) const {
  if (!reaped_) ::kill(pid_, number);
}

void Child::kill_group() {
  if (!reaped_) ::kill(-group_, SIGKILL);
}

void Child::end_group() {
  kill_group();
  if (!std::exchange(reaped_, true)) reap(-group_);
}

// A debugger keeps a dead process from its parent until it has looked at it, which at its prompt it does not.
void Child::reap(pid_t which) {
  was_traced_ = was_traced_ || tracer_of(pid_) != 0;
  was_traced_ ? std::thread(reap_all, which).detach() : reap_all(which);
}

std::optional<ProcessEnd> Child::end() const {
  siginfo_t end{};
  // Whoever started the host may have left SIGCHLD ignored, and then the kernel discards the status.
  if (waitid(P_PID, pid_, &end, WEXITED | WNOHANG | WNOWAIT) != 0) return ProcessEnd{"ended", 0, -1};
  if (end.si_pid != 0)
    return end.si_code == CLD_EXITED ? exited_with(end.si_status) : killed_by(end.si_status);

  // It may have ended all the same, and be kept by a debugger.
  pollfd ended{pidfd_, POLLIN, 0};
  const std::optional<int> status =
      poll(&ended, 1, 0) > 0 && tracer_of(pid_) != 0 ? wait_status(pid_) : std::nullopt;
  if (!status) return std::nullopt;
  return WIFEXITED(*status) ? exited_with(WEXITSTATUS(*status)) : killed_by(WTERMSIG(*status));
}

}  // namespace bulkhead
