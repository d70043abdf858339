#pragma once

#include <cstddef>
#include <cstring>
#include <random>

#include "shared/base/bytes.h"

namespace bulkhead::testing {

// Seeded choices for property tests. A seed gives the same ones with any standard library.
class Chance {
 public:
  explicit Chance(unsigned seed) : engine_(seed) {}

  int below(std::size_t count) { return static_cast<int>(engine_() % count); }
  bool one_in(std::size_t count) { return below(count) == 0; }

  Bytes bytes(std::size_t count) {
    Bytes data(count);
    for (std::uint8_t& byte : data) byte = below(256);
    return data;
  }

  // Any bit pattern.
  template <typename T>
  T any() {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes(sizeof value).data(), sizeof value);
    return value;
  }

  // `value` with a few of its bytes set afresh, half of them to zero so that short numbers are common.
  template <typename T>
  T altered(T value, int changes) {
    auto* const raw = reinterpret_cast<std::uint8_t*>(&value);
    for (int i = 0; i < changes; i++) raw[below(sizeof value)] = one_in(2) ? 0 : below(256);
    return value;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace bulkhead::testing
