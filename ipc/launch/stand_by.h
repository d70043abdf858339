// How a confined process leaves a frozen copy of itself behind. It makes one clone(), and the copy then
// kStandByCall.
#pragma once

#include <sched.h>

#include <array>
#include <csignal>
#include <cstdint>
#include "ipc/launch/host_calls.h"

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

}  // namespace bulkhead
