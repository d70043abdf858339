#pragma once

#include "host/monitor/agones.h"
#include "host/monitor/http_port.h"
#include "host/monitor/systemd.h"

namespace bulkhead {

// Shows a server to whatever watches it: Prometheus, systemd and Agones. It changes nothing in the server,
// and with nobody watching it has no deadline.
class Monitor {
 public:
  // Before the server starts, since it has cvars. It finds systemd and Agones by the environment.
  Monitor(EventLoop& loop, Log& log, Server& server);

  // After each event that the server has handled.
  void advance(Time now);
  Time deadline() const;
  // Whether the program may exit, once the server has finished.
  bool has_said_goodbye() const { return !agones_ || agones_->has_said_goodbye(); }

 private:
  void move_port();
  HttpPage page_at(std::string_view path, Time now) const;
  void tell_managers(Time now);

  EventLoop& loop_;
  Log& log_;
  const Server& server_;
  const Cvar& http_ip_;
  const Cvar& http_port_;
  AgonesSidecar::Options agones_options_;

  std::optional<Time> started_at_;
  std::string tried_ip_ = http_ip_.value, tried_port_ = http_port_.value;
  std::optional<HttpPort> http_;

  std::optional<SystemdNotifier> systemd_;
  std::optional<AgonesSidecar> agones_;
  Time next_glance_at_{};
  bool glance_is_owed_ = false;  // An event has come since the last.
};

}  // namespace bulkhead
