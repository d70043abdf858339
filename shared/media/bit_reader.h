#pragma once

#include <cstdint>

#include "shared/base/bytes.h"

namespace bulkhead {

// Takes each byte's lowest bit first. Reading past the end gives zeros, and is remembered.
class BitReader {
 public:
  explicit BitReader(ByteView data) : data_(data) {}

  bool bit() {
    const std::uint64_t at = position_++;
    return at / 8 < data_.size() && (data_[at / 8] >> at % 8 & 1) != 0;
  }
  // Up to 32, the lowest first.
  std::uint32_t bits(int count) {
    std::uint32_t value = 0;
    for (int i = 0; i < count; i++) value |= std::uint32_t{bit()} << i;
    return value;
  }
  void skip(std::uint64_t count) { position_ += count; }

  bool ok() const { return position_ <= std::uint64_t{data_.size()} * 8; }

 private:
  ByteView data_;
  std::uint64_t position_ = 0;
};

}  // namespace bulkhead
