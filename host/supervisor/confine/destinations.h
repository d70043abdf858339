// The addresses that the network grants stand for. Names are looked up on a thread, since that can take long.
#pragma once

#include <sys/socket.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/supervisor/confine/terms.h"
#include "shared/base/bytes.h"

namespace bulkhead {

// An IPv4 or IPv6 address and port.
struct Endpoint {
  // From a sockaddr. Empty for any other family.
  static std::optional<Endpoint> from(ByteView address);

  std::string text() const;  // "192.0.2.1:80", "[2001:db8::1]:80"

  std::string host;  // In numbers.
  std::uint16_t port = 0;
  sockaddr_storage address{};
};

class Destinations {
 public:
  explicit Destinations(std::vector<NetworkGrant> grants);

  bool any_granted() const { return !grants_.empty(); }

  // Starts a look-up, unless one runs or the last began less than `age` ago.
  void refresh_if_older_than(std::chrono::steady_clock::duration age);
  bool is_looking_up() const { return looking_up_; }

  // Readable when collect() has a look-up's result to take.
  int poll_fd() const;
  void collect();

  // The host's own record of that endpoint, or null if it is not granted.
  const Endpoint* find(const Endpoint& wanted) const;
  bool has_host(const Endpoint& wanted) const;

  // The granted names, in the format of /etc/hosts.
  std::string hosts_file() const;

 private:
  struct Entry {
    std::string name;
    Endpoint endpoint;
  };
  struct Mailbox;

  static std::vector<Entry> look_up(const std::vector<NetworkGrant>& grants);

  std::vector<NetworkGrant> grants_;
  std::vector<Entry> entries_;
  std::shared_ptr<Mailbox> mailbox_;  // Shared with the thread, which nobody waits for.
  std::optional<std::chrono::steady_clock::time_point> looked_up_at_;
  bool looking_up_ = false;
};

}  // namespace bulkhead
