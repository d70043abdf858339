#include "tests/harness/flood.h"

#include <algorithm>
#include <random>

#include "shared/protocol/netchan.h"

namespace bulkhead::testing {

Flood::Flood(int port, int sources) {
  for (int i = 0; i < sources; i++) sources_.push_back(Udp::from(100 + i, port));

  std::mt19937 dice(1);
  const auto junk = [&] {
    std::string bytes(dice() % 8 == 0 ? kMaxPacket : 1 + dice() % 100, '\0');
    std::ranges::generate(bytes, [&] { return static_cast<char>(dice()); });
    return bytes;
  };
  const std::string mark(kConnectionless);
  for (int round = 0; round < 64; round++) {
    packets_.insert(packets_.end(), {junk(), mark + "status", junk(), mark + "getchallenge", mark + junk(),
                                     mark + "status", mark + R"(connect 34 1 2 "\name\flood")", junk(),
                                     mark + "rcon guess status", mark + "info 34"});
  }
}

// Each source sends each packet in time.
void Flood::send(int packets) {
  for (int i = 0; i < packets; i++, packets_sent++) {
    const std::string& packet = packets_[packets_sent / sources_.size() % packets_.size()];
    sources_[packets_sent % sources_.size()].send(as_bytes(packet));
    bytes_sent += packet.size();
  }
}

void Flood::drain() {
  for (const Udp& source : sources_) {
    while (const std::optional<Bytes> packet = source.receive()) {
      packets_back++;
      bytes_back += packet->size();
    }
  }
}

}  // namespace bulkhead::testing
