#include "shared/protocol/address.h"

#include <arpa/inet.h>
#include <fmt/core.h>

namespace bulkhead {

Address Address::v4(const std::array<std::uint8_t, 4>& ip, std::uint16_t port) {
  return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, ip[0], ip[1], ip[2], ip[3]}, 0, port};
}

Address Address::loopback() {
  Address address{.scope = UINT32_MAX};
  address.ip.fill(0xff);
  return address;
}

bool Address::is_v4() const { return ip == v4({ip[12], ip[13], ip[14], ip[15]}, 0).ip; }

std::string Address::text() const {
  if (is_loopback()) return "loopback";
  if (is_v4()) return fmt::format("{}.{}.{}.{}:{}", ip[12], ip[13], ip[14], ip[15], port);
  char buffer[INET6_ADDRSTRLEN];
  return fmt::format("[{}]:{}", inet_ntop(AF_INET6, ip.data(), buffer, sizeof buffer), port);
}

std::string Address::v4_text() const {
  if (is_v4() || is_loopback()) return text();
  std::uint32_t hash = 2166136261;  // FNV-1a of the /64 prefix, which is one subscriber's.
  for (int i = 0; i < 8; i++) hash = (hash ^ ip[i]) * 16777619;
  const auto part = [&](int shift) { return static_cast<std::uint8_t>(hash >> shift); };
  return v4({static_cast<std::uint8_t>(0xf0 | part(24)), part(16), part(8), part(0)}, port).text();
}

}  // namespace bulkhead
