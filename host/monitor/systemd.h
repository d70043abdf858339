#pragma once

#include <kj/io.h>

#include "host/monitor/glance.h"

namespace bulkhead {

// Speaks the protocol of sd_notify(3), which is lines in a datagram. Unlike libsystemd's, it never waits for
// a manager that is not reading.
class SystemdNotifier {
 public:
  // The values of NOTIFY_SOCKET, WATCHDOG_USEC and WATCHDOG_PID; empty for one that is not set.
  struct Variables {
    std::string socket, watchdog_usec, watchdog_pid;
  };

  SystemdNotifier(Log& log, const Variables& variables);

  // The watchdog is fed from here, and so only while the loop turns. It is the server's and not the mod's.
  void advance(const Glance& server, Time now);
  Time deadline() const { return retry_at_ != kNever ? retry_at_ : watchdog_at_; }

 private:
  Status send(std::string_view message) const;

  Log& log_;
  std::string address_;
  kj::AutoCloseFd socket_;
  Duration watchdog_interval_{};
  Time watchdog_at_ = kNever, retry_at_ = kNever;
  bool is_ready_ = false;
  // What the manager has been told.
  bool knows_ready_ = false, knows_stopping_ = false;
  std::string known_status_;
};

}  // namespace bulkhead
