#pragma once

#include "host/server/server.h"

namespace bulkhead {

// Shows a server to whatever watches it: Prometheus, systemd and Agones. It changes nothing in the server.
class Monitor {
 public:
  // Before the server starts, since it has cvars.
  Monitor(EventLoop&, Log&, Server&) {}

  // After each event that the server has handled.
  void advance(Time /*now*/) {}
  Time deadline() const { return kNever; }
  // Whether the program may exit, once the server has finished.
  bool has_said_goodbye() const { return true; }
};

}  // namespace bulkhead
