#include "host/monitor/monitor.h"

#include <cstdlib>

#include "host/monitor/pages.h"
#include "host/monitor/tcp.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

// Events can come by the ten thousand in a second, and the managers need not hear of each.
constexpr Duration kBetweenGlances = std::chrono::milliseconds(20);

std::string from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Status check_http_ip(std::string_view text) {
  if (is_ip_address(std::string(text))) return kOk;
  return fail("must be an IP address, such as 127.0.0.1, or 0.0.0.0 for every interface");
}

}  // namespace

Monitor::Monitor(EventLoop& loop, Log& log, Server& server)
    : loop_(loop),
      log_(log),
      server_(server),
      http_ip_(server.console().cvars().declare(
          {.name = "sv_http_ip",
           .initial = "127.0.0.1",
           .help =
               "The address of the HTTP port; 0.0.0.0 for all of IPv4, or :: for all. The port asks for no "
               "password.",
           .check = check_http_ip,
           .local = true})),
      http_port_(server.console().cvars().declare(
          {.name = "sv_http_port",
           .initial = "0",
           .help = "The TCP port that serves /metrics, /healthz and /status; 0 for none.",
           .check = number_between(0, 65535),
           .local = true})),
      agones_options_(server.console().cvars()) {
  if (const std::string socket = from_environment("NOTIFY_SOCKET"); !socket.empty()) {
    systemd_.emplace(log, SystemdNotifier::Variables{socket, from_environment("WATCHDOG_USEC"),
                                                     from_environment("WATCHDOG_PID")});
  }
  const std::string sidecar = from_environment("AGONES_SDK_HTTP_PORT");
  if (const std::uint16_t port = parse_number<std::uint16_t>(sidecar).value_or(0); port != 0) {
    agones_.emplace(loop, log, agones_options_, port);
  } else if (!sidecar.empty()) {
    log.line("warning: AGONES_SDK_HTTP_PORT is \"{}\", which is no port, so Agones is told nothing", sidecar);
  }
}

void Monitor::advance(Time now) {
  if (!started_at_) started_at_ = now;
  if (http_port_.value != tried_port_ || http_ip_.value != tried_ip_) move_port();
  if (http_) http_->advance(now);
  if (systemd_ || agones_) tell_managers(now);
}

Time Monitor::deadline() const {
  const Time managers = glance_is_owed_ ? next_glance_at_
                                        : std::min(systemd_ ? systemd_->deadline() : kNever,
                                                   agones_ ? agones_->deadline() : kNever);
  return std::min(managers, http_ ? http_->deadline() : kNever);
}

void Monitor::tell_managers(Time now) {
  // A server that has finished may get no further event.
  glance_is_owed_ = now < next_glance_at_ && !server_.exit_status();
  if (glance_is_owed_) return;
  next_glance_at_ = now + kBetweenGlances;
  const Glance glance(server_);
  if (systemd_) systemd_->advance(glance, now);
  if (agones_) agones_->advance(glance, now);
}

// The match matters more than its figures, so a port that cannot be had stops nothing.
void Monitor::move_port() {
  tried_ip_ = http_ip_.value;
  tried_port_ = http_port_.value;
  if (http_) log_.line("The HTTP port has closed");
  http_.reset();
  const auto port = static_cast<std::uint16_t>(http_port_.integer());
  if (port == 0) return;
  const bool is_v6 = tried_ip_.find(':') != std::string::npos;
  const std::string where = fmt::format("{}:{}", is_v6 ? "[" + tried_ip_ + "]" : tried_ip_, port);
  Result<kj::AutoCloseFd> listener = listen_by_tcp(tried_ip_, port);
  if (!listener) {
    return log_.line("warning: cannot serve HTTP on {}: {}; choose another sv_http_port or sv_http_ip", where,
                     listener.error().message);
  }
  http_.emplace(loop_, std::move(*listener),
                [this](std::string_view path, Time now) { return page_at(path, now); });
  log_.line("Serving /metrics, /healthz and /status at http://{}", where);
}

HttpPage Monitor::page_at(std::string_view path, Time now) const {
  const Duration uptime = now - started_at_.value_or(now);
  if (path == "/metrics")
    return {.type = "text/plain; version=0.0.4; charset=utf-8", .body = metrics_page(server_, uptime)};
  if (path == "/status") return {.type = "application/json", .body = status_page(server_, uptime)};
  if (path != "/healthz") return {.status = "404 Not Found", .body = "Try /metrics, /healthz or /status.\n"};
  const ConditionFacts& facts = facts_of(Glance(server_).condition);
  return {.status = facts.is_healthy ? "200 OK" : "503 Service Unavailable",
          .body = fmt::format("{}\n", facts.name)};
}

}  // namespace bulkhead
