#include "host/supervisor/confine/broker.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <string>
#include <utility>

#include "host/supervisor/confine/descriptor_state.h"
#include "host/supervisor/confine/process_facts.h"
#include "host/supervisor/confine/warden.h"
#include "ipc/launch/host_calls.h"

namespace bulkhead {
namespace {

constexpr int kMaxLocks = 64;

bool makes_thread(std::uint64_t flags) {
  constexpr std::uint64_t kRequired = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD;
  constexpr std::uint64_t kOptional =
      CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID;
  return (flags & ~kOptional) == kRequired;
}

// A standby has no TCP connections, but it keeps its UDP sockets, which mods never open again.
bool sends_datagram(const Call& call) {
  if (call.number() == SYS_sendto && call.argument(4) != 0) return true;
  return (call.number() == SYS_sendto || call.number() == SYS_write) &&
         protocol_of(call, call.int_argument(0)).starts_with("UDP");
}

bool signals_itself(const Call& call) {
  return call.int_argument(0) > 0 && call.int_argument(0) == status_number(call.thread(), "NStgid");
}

}  // namespace

Broker::Broker(FileCalls& files, FileHistory& history, NetworkCalls& network, const Limits& limits,
               Denials& denials)
    : files_(files), history_(history), network_(network), limits_(limits), denials_(denials) {}

// The first call is made while the process confines itself, before any of the mod's code runs.
bool Broker::admit(Call& call) {
  if (!word_size_) word_size_ = call.word_size();
  if (call.word_size() == word_size_) return true;
  word_size_ == WordSize::k32
      ? deny(call, ENOSYS, "make 64-bit system calls", "only those of i386 are allowed")
      : deny(call, ENOSYS, "make 32-bit system calls", "only those of x86-64 are allowed");
  return false;
}

void Broker::answer(Call& call, bool repeated) {
  if (repeated && call.number() == SYS_connect) return call.finish(ENETDOWN);
  if (repeated && sends_datagram(call)) return call.finish(0, call.int_argument(2));
  // Without an address, it reaches only the socket's peer.
  if (call.number() == SYS_sendto && call.argument(4) == 0) return call.proceed();
  if (!network_.answer(call) && !files_.answer(call)) answer_other(call);
  if (call.ran_out_of_descriptors()) {
    denials_.note(
        "open another file or socket",
        fmt::format("it has {} open; raise sv_game_descriptors to allow more", limits_.descriptors));
  }
}

void Broker::answer_other(Call& call) {
  switch (call.number()) {
    case SYS_clone:
      if (makes_thread(call.argument(0))) return start_thread(call);
      [[fallthrough]];
    case SYS_fork:
    case SYS_vfork:
    case SYS_execve:
    case SYS_execveat:
      return deny(call, EPERM, "start a process", "only threads are allowed");
    case SYS_kill:
    case SYS_tgkill:
      if (!signals_itself(call)) return deny(call, EPERM, "send a signal", "it can signal only itself");
      own_signal_ = call.int_argument(call.number() == SYS_kill ? 1 : 2);
      return call.proceed();
    case SYS_mmap:
      return map_memory(call);
    case kPlaceCall:
      return call.finish(
          0, std::exchange(offer_, {call.thread(), call.argument(0), call.argument(1)}).length != 0 ? 1 : 0);
    case SYS_fcntl:
      if (call.int_argument(1) == F_SETLK || call.int_argument(1) == F_SETLKW) return lock_file(call);
      return deny(call, EPERM, "call fcntl", "the sandbox does not allow it");
    case SYS_setsockopt:  // The resolver gives up unless its options seem to be taken.
      return call.finish(0);
    default:
      return deny(call, EPERM, "call " + call.name(), "the sandbox does not allow it");
  }
}

// Threads that ask at the same moment are not counted against each other, so the limit can be passed, but
// never doubled.
void Broker::start_thread(Call& call) {
  const std::int64_t threads = status_number(call.thread(), "Threads");
  if (threads > 0 && threads < limits_.threads) return call.proceed();
  deny(call, EAGAIN, "start another thread",
       fmt::format("it has {}; raise sv_game_threads to allow more", limits_.threads));
}

// The kernel enforces the limit, but tells nobody. Large requests come here so that the log can.
void Broker::map_memory(Call& call) {
  const std::uint64_t flags = call.argument(3);
  if ((flags & MAP_DENYWRITE) != 0 && call.thread() == offer_.thread && call.argument(1) == offer_.length)
    return call.finish(0, static_cast<std::int64_t>(std::exchange(offer_, {}).address));
  if ((flags & MAP_SHARED) != 0 && (flags & MAP_ANONYMOUS) != 0) {
    return deny(call, EPERM, "map shared memory", "no limit would count it");
  }
  const std::uint64_t room = limits_.memory - std::min(limits_.memory, address_space(call.thread()));
  if (caps_address_space(limits_) && (flags & MAP_FIXED) == 0 && call.argument(1) > room) {
    return deny(call, ENOMEM, "take more memory",
                fmt::format("it may have {} MiB; raise sv_game_memory to allow more", limits_.memory >> 20));
  }
  if ((flags & MAP_SHARED) != 0) history_.note_mapping(call);
  call.proceed();
}

// Each takes kernel memory that no limit counts.
void Broker::lock_file(Call& call) {
  const auto state = state_of(call, call.int_argument(0));
  if (!state) return call.finish(EBADF);
  if (std::ssize(state->locks) < kMaxLocks) return call.proceed();
  deny(call, ENOLCK, "lock more of a file", fmt::format("it has {} locks on it", kMaxLocks));
}

void Broker::deny(Call& call, int error, std::string_view action, std::string_view reason) {
  denials_.note(action, reason);
  call.finish(error);
}

}  // namespace bulkhead
