// Holds a process to its limits: through the kernel where it can, and otherwise by a look once a second.
// One that has stopped running altogether gets fewer looks, so that an empty server sleeps.
#pragma once

#include <kj/io.h>
#include <sys/types.h>

#include <ctime>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/core/events/event.h"
#include "host/supervisor/confine/idle_meter.h"
#include "host/supervisor/confine/terms.h"

namespace bulkhead {

// AddressSanitizer reserves terabytes, so under it only the memory in use is limited.
#ifdef __SANITIZE_ADDRESS__
inline constexpr bool kLimitsAddressSpace = false;
#else
inline constexpr bool kLimitsAddressSpace = true;
#endif

inline bool caps_address_space(const Limits& limits) {
  return kLimitsAddressSpace && limits.caps_address_space;
}

class Warden {
 public:
  // The files among `passed` are shared memory, which the process can fill without mapping it.
  Warden(const Limits& limits, std::span<const int> passed);

  // Again for each process that takes over. On failure, errno says why.
  bool take_charge(pid_t process);

  // Readable when an inspection is due.
  int poll_fd() const { return timer_; }

  // If the process must end, says why.
  std::optional<ProcessEnd> inspect_if_due();

  void set_in_call(bool in_call);
  bool is_still() const { return idle_.is_still(); }
  // CPU time that others have used on the process's account.
  void charge(std::chrono::nanoseconds time) { charged_ += time; }

  // Without that of the disk.
  Usage usage() const;

 private:
  bool set_timer();
  std::uint64_t memory_held() const;

  Limits limits_;
  IdleMeter idle_;
  std::vector<kj::AutoCloseFd> shared_memory_;
  kj::AutoCloseFd timer_;
  std::time_t seconds_between_looks_ = 0;
  pid_t process_ = 0;
  std::chrono::nanoseconds charged_{};
};

}  // namespace bulkhead
