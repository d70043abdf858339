// Fields that do not fill their bytes, lowest bit first. What is left of the last byte is padding.
#pragma once

#include "shared/protocol/wire.h"

namespace bulkhead {

class BitWriter {
 public:
  explicit BitWriter(Writer& out) : out_(out) {}

  // Up to 24 bits.
  void put(int value, int bits) {
    waiting_ |= (static_cast<std::uint32_t>(value) & ((1U << bits) - 1)) << count_;
    for (count_ += bits; count_ >= 8; count_ -= 8, waiting_ >>= 8) out_.byte(static_cast<int>(waiting_));
  }
  void finish() { put(0, (8 - count_) % 8); }

 private:
  Writer& out_;
  std::uint32_t waiting_ = 0;
  int count_ = 0;
};

class BitUnpacker {
 public:
  explicit BitUnpacker(Reader& in) : in_(in) {}

  int get(int bits) {
    for (; count_ < bits; count_ += 8) waiting_ |= static_cast<std::uint32_t>(in_.byte()) << count_;
    const auto value = static_cast<int>(waiting_ & ((1U << bits) - 1));
    waiting_ >>= bits;
    count_ -= bits;
    return value;
  }
  std::int16_t get_signed(int bits) {
    const int sign = 1 << (bits - 1);
    return static_cast<std::int16_t>((get(bits) ^ sign) - sign);
  }

 private:
  Reader& in_;
  std::uint32_t waiting_ = 0;
  int count_ = 0;
};

}  // namespace bulkhead
