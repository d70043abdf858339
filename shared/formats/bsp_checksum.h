#pragma once

#include <md4.h>

#include <cstdint>

#include "shared/base/bytes.h"

namespace bulkhead::bsp {

// Of a whole map file, taken piece by piece. Clients compare it with that of their own copy.
class Checksum {
 public:
  Checksum() { MD4Init(&context_); }

  void add(ByteView piece) { MD4Update(&context_, piece.data(), piece.size()); }

  // The four words of the MD4 digest, combined by exclusive or.
  std::int32_t finish() {
    std::int32_t words[4];
    MD4Final(reinterpret_cast<std::uint8_t*>(words), &context_);
    return words[0] ^ words[1] ^ words[2] ^ words[3];
  }

 private:
  MD4_CTX context_;
};

inline std::int32_t checksum_of(ByteView file) {
  Checksum sum;
  sum.add(file);
  return sum.finish();
}

}  // namespace bulkhead::bsp
