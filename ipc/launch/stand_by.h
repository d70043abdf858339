// How a confined process leaves a frozen copy of itself behind. Both calls go to the host's broker.
#pragma once

#include <sched.h>

#include <array>
#include <csignal>
#include <cstdint>

namespace bulkhead {

// The flags of the one clone() that the host may allow. The copy is the host's child, not the caller's.
inline constexpr unsigned long kSiblingFlags =
    CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;

// A fork holds none of its parent's locks.
struct HeldLock {
  std::int64_t start, length;  // As for fcntl.
  std::int32_t fd;
  std::int16_t is_flock, is_exclusive;
};
using HeldLocks = std::array<HeldLock, 64>;

// The number of a system call that Linux does not have. The copy makes it until it succeeds, and is stopped
// meanwhile. By then it has taken over, with a new socket as kChannelDescriptor. The argument points to
// HeldLocks, and the result is how many of those it must take again.
inline constexpr int kStandByCall = 0x4248;

}  // namespace bulkhead
