#include "host/core/net/resolve.h"

#include <netdb.h>
#include <netinet/in.h>

#include <algorithm>
#include <memory>

#include "host/core/events/tape.h"
#include "shared/base/text.h"

namespace bulkhead {

Result<HostAndPort> HostAndPort::parse(std::string_view text, std::uint16_t default_port) {
  std::string_view host = trim(text);
  std::optional<std::uint16_t> port = default_port;
  if (std::ranges::count(host, ':') == 1 || host.find("]:") != host.npos) {
    port = parse_number<std::uint16_t>(host.substr(host.rfind(':') + 1));
    host = host.substr(0, host.rfind(':'));
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.empty() || port.value_or(0) == 0) {
    return fail("\"{}\" is not a server's address; write HOST or HOST:PORT, with a port from 1 to 65535",
                text);
  }
  return HostAndPort{std::string(host), *port};
}

Result<Address> resolve_server(std::string_view text) {
  const Result<HostAndPort> server = HostAndPort::parse(text, kDefaultPort);
  return server ? resolve_server(*server) : server.error();
}

Result<Address> resolve_server(const HostAndPort& server) {
  const auto& [host, port] = server;
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_DGRAM;
  addrinfo* found = nullptr;
  if (const int failure = getaddrinfo(host.c_str(), nullptr, &wanted, &found); failure != 0) {
    return fail("cannot find the server {}: {}", host, gai_strerror(failure));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  // Most Quake II servers listen by IPv4 alone.
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    if (each->ai_family != AF_INET) continue;
    const auto* v4 = reinterpret_cast<const sockaddr_in*>(each->ai_addr);
    return Address::v4(std::bit_cast<std::array<std::uint8_t, 4>>(v4->sin_addr), port);
  }
  const auto* v6 = reinterpret_cast<const sockaddr_in6*>(found->ai_addr);
  return Address{std::bit_cast<std::array<std::uint8_t, 16>>(v6->sin6_addr), v6->sin6_scope_id, port};
}

Result<Address> resolve_server(std::string_view text, Tape& tape) {
  return tape.observe(Tape::Subject::kLookup, [&] {
    return tape.is_playing() ? fail("the journal has no address for {}", text) : resolve_server(text);
  });
}

}  // namespace bulkhead
