// How the calls of host_calls.h travel: as ioctl(kHostCallDescriptor, NUMBER, ARGUMENT, LENGTH).
//
// The filter of a container or of a service refuses a system call that it does not know, and its refusal
// outranks our filter's question to the host. All of them allow ioctl.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>
#include "ipc/launch/host_calls.h"

namespace bulkhead {

inline constexpr int kHostCallDescriptor = -1;

constexpr bool is_host_call(int number) { return number >= kStandByCall && number <= kPlaceCall; }

inline long call_host(int number, const void* argument = nullptr, std::size_t length = 0) {
  return syscall(SYS_ioctl, kHostCallDescriptor, number, argument, length);
}

}  // namespace bulkhead
