#pragma once

#include <kj/io.h>

#include <chrono>
#include <optional>
#include <string>

#include "shared/base/bytes.h"

namespace bulkhead::testing {

// A socket that talks to one port on loopback, and never blocks.
class Udp {
 public:
  explicit Udp(int port, bool ipv6 = false) : Udp(port, ipv6, 1) {}
  // As another machine: from 127.0.0.0 plus `host`.
  static Udp from(std::uint16_t host, int port) { return {port, false, host}; }

  void send(ByteView packet) const;
  void send_connectionless(const std::string& text) const;
  std::optional<Bytes> receive() const;
  // Since 1970. The first call turns the timestamps on.
  std::chrono::nanoseconds time_of_last_packet() const;

 private:
  Udp(int port, bool ipv6, std::uint16_t host);

  kj::AutoCloseFd fd_;
};

bool has_ipv6_loopback();

}  // namespace bulkhead::testing
