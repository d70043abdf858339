#pragma once

#include <kj/io.h>

#include <optional>
#include <string>

#include "shared/base/bytes.h"

namespace bulkhead::testing {

// A socket that talks to one port on loopback, and never blocks.
class Udp {
 public:
  explicit Udp(int port, bool ipv6 = false);

  void send(ByteView packet) const;
  void send_connectionless(const std::string& text) const;
  std::optional<Bytes> receive() const;

 private:
  kj::AutoCloseFd fd_;
};

bool has_ipv6_loopback();

}  // namespace bulkhead::testing
