#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "host/supervisor/confine/call.h"
#include "ipc/launch/stand_by.h"

namespace bulkhead {

// One of a caller's descriptors. If it has other threads, this may be out of date at once.
struct DescriptorState {
  off_t position = 0;
  int flags = 0;
  std::vector<HeldLock> locks;
};

std::optional<DescriptorState> state_of(const Call& call, int fd);

// "TCP", "UDPv6" and so on. Empty if it is no socket.
std::string protocol_of(const Call& call, int fd);

// All of the caller's, but for those that it was started with.
std::vector<std::pair<int, DescriptorState>> descriptors_of(const Call& call);

// Writes them to the HeldLocks that the call's argument points to. Returns 0 or an errno value.
int tell_locks(Call& call, std::span<const HeldLock> locks);

}  // namespace bulkhead
