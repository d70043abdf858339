#pragma once

#include <algorithm>
#include <array>

#include "shared/base/bytes.h"

namespace bulkhead {

// A packet's bytes. Those of a packet of moves need no allocation.
class Datagram {
 public:
  Datagram(ByteView bytes) : size_(bytes.size()) {
    if (size_ > small_.size()) large_.resize(size_);
    std::copy_n(bytes.data(), size_, large_.empty() ? small_.data() : large_.data());
  }

  operator ByteView() const { return {large_.empty() ? small_.data() : large_.data(), size_}; }

 private:
  std::size_t size_;
  std::array<std::uint8_t, 56> small_{};
  Bytes large_;
};

}  // namespace bulkhead
