#include "host/journal/packet_capture.h"

#include <netinet/in.h>

#include "host/core/net/resolve.h"

namespace bulkhead {

PacketCapture::PacketCapture(const std::filesystem::path& path) : file_(path, std::ios::binary) {
  constexpr std::uint32_t kMagic = 0xa1b2c3d4, kVersion = 2 | 4 << 16, kLongestPacket = 65535, kRawIpv6 = 229;
  Writer out;
  out.put(std::array<std::uint32_t, 6>{kMagic, kVersion, 0, 0, kLongestPacket, kRawIpv6});
  file_ << as_text(out.view());
}

void PacketCapture::add(Duration time, const Address& to, ByteView packet) {
  constexpr std::uint32_t kIpBytes = 40, kUdpBytes = 8, kIpv6 = 0x60, kHops = 64;
  const auto udp_bytes = static_cast<std::uint16_t>(kUdpBytes + packet.size());
  const auto seconds = static_cast<std::uint32_t>(time / std::chrono::seconds(1));
  const auto microseconds =
      static_cast<std::uint32_t>(time % std::chrono::seconds(1) / std::chrono::microseconds(1));
  Writer out;
  out.put(std::array{seconds, microseconds, kIpBytes + udp_bytes, kIpBytes + udp_bytes, kIpv6});
  out.put(htons(udp_bytes));
  out.byte(IPPROTO_UDP);
  out.byte(kHops);
  out.put(Address().ip);
  out.put(to.ip);
  out.put(std::array<std::uint16_t, 4>{htons(kDefaultPort), htons(to.port), htons(udp_bytes), 0});
  out.bytes(packet);
  file_ << as_text(out.view());
}

}  // namespace bulkhead
