#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>

namespace bulkhead {

// A UDP endpoint. An IPv4 address is kept in its IPv6 form, ::ffff:a.b.c.d.
struct Address {
  std::array<std::uint8_t, 16> ip{};
  std::uint32_t scope = 0;  // The interface of a link-local address.
  std::uint16_t port = 0;

  static Address v4(const std::array<std::uint8_t, 4>& ip, std::uint16_t port);
  // The other end of a queue in memory, between a player and the server in the same program. Its IP address
  // is a multicast one, which no packet can come from, and no interface has its scope.
  static Address loopback();

  bool is_loopback() const { return scope == UINT32_MAX; }
  bool is_v4() const;
  // "127.0.0.1:27910", "[::1]:27910" or "loopback".
  std::string text() const;
  // As text(), but always in IPv4's form, for mods that cut an address at its first colon. An IPv6 network
  // gets a constant stand-in from the reserved range 240.0.0.0/4, so that a mod's bans still work.
  std::string v4_text() const;

  auto operator<=>(const Address&) const = default;
};

}  // namespace bulkhead
