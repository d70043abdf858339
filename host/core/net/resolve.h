#pragma once

#include <string>
#include <string_view>

#include "shared/base/result.h"
#include "shared/protocol/address.h"

namespace bulkhead {

class Tape;

inline constexpr std::uint16_t kDefaultPort = 27910;

struct HostAndPort {
  // HOST, HOST:PORT, an IPv6 address, or [ADDRESS]:PORT.
  static Result<HostAndPort> parse(std::string_view text, std::uint16_t default_port);

  std::string host;
  std::uint16_t port;

  bool operator==(const HostAndPort&) const = default;
};

// These wait for the name server if the host is a name.
Result<Address> resolve_server(const HostAndPort& server);
Result<Address> resolve_server(std::string_view text);
// The same, for code that handles an event.
Result<Address> resolve_server(std::string_view text, Tape& tape);

}  // namespace bulkhead
