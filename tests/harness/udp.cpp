#include "tests/harness/udp.h"

#include <linux/sockios.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <system_error>

#include "shared/protocol/netchan.h"

namespace bulkhead::testing {

Udp::Udp(int port, bool ipv6, std::uint16_t host)
    : fd_(socket(ipv6 ? AF_INET6 : AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  const sockaddr_in own{AF_INET, 0, {htonl(INADDR_LOOPBACK - 1 + host)}, {}};
  if (!ipv6 && bind(fd_, reinterpret_cast<const sockaddr*>(&own), sizeof own) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot send from loopback");
  const sockaddr_in v4{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  const sockaddr_in6 v6{AF_INET6, htons(port), 0, in6addr_loopback, 0};
  const int failed = ipv6 ? connect(fd_, reinterpret_cast<const sockaddr*>(&v6), sizeof v6)
                          : connect(fd_, reinterpret_cast<const sockaddr*>(&v4), sizeof v4);
  if (failed != 0) throw std::system_error(errno, std::generic_category(), "cannot reach loopback");
}

void Udp::send(ByteView packet) const { ::send(fd_, packet.data(), packet.size(), 0); }

void Udp::send_connectionless(const std::string& text) const {
  send(as_bytes(std::string(kConnectionless) + text));
}

std::optional<Bytes> Udp::receive() const {
  std::array<std::uint8_t, 2 * kMaxPacket> packet;
  const ssize_t size = recv(fd_, packet.data(), packet.size(), 0);
  if (size < 0) return std::nullopt;
  return Bytes(packet.begin(), packet.begin() + size);
}

std::chrono::nanoseconds Udp::time_of_last_packet() const {
  timespec stamp{};
  ioctl(fd_, SIOCGSTAMPNS, &stamp);
  return std::chrono::seconds(stamp.tv_sec) + std::chrono::nanoseconds(stamp.tv_nsec);
}

bool has_ipv6_loopback() {
  try {
    const Udp unused(9, true);  // Connecting sends nothing.
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace bulkhead::testing
