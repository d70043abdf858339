#include "host/monitor/systemd.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstring>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr Duration kNotifyRetryInterval = std::chrono::seconds(1);
// Feeding it more often than asked does no harm, and keeps the sums within range.
constexpr std::chrono::microseconds kLongestWatchdog = std::chrono::hours(24);

// A line end in a map's name would start an order to the manager.
std::string status_line(const Glance& server) {
  const std::string_view condition = facts_of(server.condition).name;
  if (server.map.empty()) return std::string(condition);
  return on_one_line(fmt::format("{}: {} on {}, {} of {} players", condition, server.game, server.map,
                                 server.players, server.slots));
}

// With a level, or with none to wait for.
bool has_come_up(const Glance& server) {
  return server.has_started &&
         (facts_of(server.condition).has_level || server.condition == Condition::kIdle ||
          server.condition == Condition::kHolding);
}

}  // namespace

SystemdNotifier::SystemdNotifier(Log& log, const Variables& variables)
    : log_(log),
      address_(variables.socket),
      socket_(socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  const std::uint64_t timeout = parse_number<std::uint64_t>(variables.watchdog_usec).value_or(0);
  const bool is_ours =
      variables.watchdog_pid.empty() || parse_number<pid_t>(variables.watchdog_pid) == getpid();
  if (timeout == 0 || !is_ours) return;
  watchdog_interval_ =
      std::chrono::microseconds(std::min<std::uint64_t>(timeout, kLongestWatchdog.count()) / 2);
  watchdog_at_ = {};
}

void SystemdNotifier::advance(const Glance& server, Time now) {
  is_ready_ = is_ready_ || has_come_up(server);
  const bool is_stopping = server.condition == Condition::kStopping, feeds = now >= watchdog_at_;
  std::string status = status_line(server), message;
  if (is_ready_ && !knows_ready_) message += "READY=1\n";
  if (is_stopping && !knows_stopping_) message += "STOPPING=1\n";
  if (status != known_status_) message += "STATUS=" + status + "\n";
  if (feeds) message += "WATCHDOG=1\n";
  retry_at_ = kNever;
  if (message.empty()) return;

  if (const Status sent = send(message); !sent) {
    log_.warn_once(fmt::format("systemd cannot be told of the server at NOTIFY_SOCKET \"{}\": {}", address_,
                               sent.error().message));
    retry_at_ = now + kNotifyRetryInterval;
    return;
  }
  knows_ready_ = is_ready_;
  knows_stopping_ = is_stopping;
  known_status_ = std::move(status);
  if (feeds) watchdog_at_ = now + watchdog_interval_;
}

// It names the address each time, since a manager that executes itself anew may bind it anew.
Status SystemdNotifier::send(std::string_view message) const {
  sockaddr_un to{AF_UNIX, {}};
  if (!address_.starts_with('/') && !address_.starts_with('@')) return fail("it must start with / or @");
  if (address_.size() > sizeof to.sun_path) return fail("it is too long");
  address_.copy(to.sun_path, address_.size());
  if (address_.starts_with('@')) to.sun_path[0] = '\0';
  const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + address_.size());
  if (sendto(socket_, message.data(), message.size(), MSG_NOSIGNAL, reinterpret_cast<sockaddr*>(&to), size) <
      0)
    return Error{std::strerror(errno)};
  return kOk;
}

}  // namespace bulkhead
