#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <bit>
#include <cstring>

#include "shared/protocol/address.h"

namespace bulkhead {

union SocketAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

inline Address address_of(const SocketAddress& from) {
  if (from.any.sa_family == AF_INET) {
    return Address::v4(std::bit_cast<std::array<std::uint8_t, 4>>(from.v4.sin_addr), ntohs(from.v4.sin_port));
  }
  return {std::bit_cast<std::array<std::uint8_t, 16>>(from.v6.sin6_addr), from.v6.sin6_scope_id,
          ntohs(from.v6.sin6_port)};
}

inline SocketAddress socket_address_of(const Address& address) {
  SocketAddress to{.v6 = {}};
  if (address.is_v4()) {
    to.v4 = {AF_INET, htons(address.port), {}, {}};
    std::memcpy(&to.v4.sin_addr, &address.ip[12], 4);
  } else {
    to.v6 = {AF_INET6, htons(address.port), 0, std::bit_cast<in6_addr>(address.ip), address.scope};
  }
  return to;
}

}  // namespace bulkhead
