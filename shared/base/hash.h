// XXH3, for telling whether two things are the same. It is no defence against someone who wants them to seem
// so.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "shared/base/bytes.h"

struct XXH3_state_s;

namespace bulkhead {

// Pass one result as the next seed to hash several pieces.
std::uint64_t hash_of(ByteView bytes, std::uint64_t seed = 0);

// 32 hex digits, as `xxhsum -H2` prints them.
std::string fingerprint(ByteView bytes);

// The same, piece by piece.
class Fingerprinter {
 public:
  Fingerprinter();

  void add(ByteView piece);
  std::string finish() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

}  // namespace bulkhead
