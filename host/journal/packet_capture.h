#pragma once

#include <filesystem>
#include <fstream>

#include "shared/base/time.h"
#include "shared/protocol/address.h"
#include "shared/protocol/wire.h"

namespace bulkhead {

// A .pcap file of the packets that a program sends, as UDP in IPv6 without checksums. The sender's address is
// left blank.
class PacketCapture {
 public:
  explicit PacketCapture(const std::filesystem::path& path);

  // `time` is since the start.
  void add(Duration time, const Address& to, ByteView packet);

 private:
  std::ofstream file_;
};

}  // namespace bulkhead
