#pragma once

#include "host/core/events/event_loop.h"
#include "host/core/standard_output.h"

namespace bulkhead {

// Wakes the loop when a reader that had fallen behind takes more, so that a server which sleeps need not
// poll.
class OutputPump {
 public:
  OutputPump(EventLoop& loop, const StandardOutput& output, std::function<void()> on_writable);

  // Asks for one call, if there is output that waits.
  void watch();

 private:
  const StandardOutput& output_;
  // The loop watches this in place of stdout, which it would make non-blocking for all who share it.
  kj::AutoCloseFd epoll_;
  Watch watch_;
  bool watching_ = false;
};

}  // namespace bulkhead
