#include "host/supervisor/confine/broker.h"

#include <sched.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <string>
#include <utility>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

bool makes_thread(std::uint64_t flags) {
  constexpr std::uint64_t kRequired = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD;
  constexpr std::uint64_t kOptional =
      CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID;
  return (flags & ~kOptional) == kRequired;
}

// The caller's own process id, or 0 if the caller has gone.
int process_of(const Call& call) {
  std::ifstream status(call.proc("status"));
  for (std::string line; std::getline(status, line);) {
    constexpr std::string_view kLabel = "Tgid:";
    if (line.starts_with(kLabel)) return parse_number<int>(trim(line.substr(kLabel.size()))).value_or(0);
  }
  return 0;
}

bool signals_itself(const Call& call) {
  return call.int_argument(0) > 0 && call.int_argument(0) == process_of(call);
}

}  // namespace

Broker::Broker(FileCalls files, Denials& denials) : files_(std::move(files)), denials_(denials) {}

void Broker::answer(Call& call) {
  if (!call.is_native())
    return deny(call, ENOSYS, "make 32-bit system calls", "only those of x86-64 are allowed");
  if (files_.answer(call)) return;
  switch (call.number()) {
    case SYS_clone:
      if (makes_thread(call.argument(0))) return call.proceed();
      [[fallthrough]];
    case SYS_fork:
    case SYS_vfork:
    case SYS_execve:
    case SYS_execveat:
      return deny(call, EPERM, "start a process", "only threads are allowed");
    case SYS_kill:
    case SYS_tgkill:
      if (signals_itself(call)) return call.proceed();
      return deny(call, EPERM, "send a signal", "it can signal only itself");
    case SYS_socket:
      return deny(call, EACCES, "open a socket", "it has no network");
    default:
      return deny(call, EPERM, "call " + call.name(), "the sandbox does not allow it");
  }
}

void Broker::deny(Call& call, int error, std::string_view action, std::string_view reason) {
  denials_.note(action, reason);
  call.finish(error);
}

}  // namespace bulkhead
