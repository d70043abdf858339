// XXH3, for telling whether two things are the same. It is no defence against someone who wants them to seem
// so.
#pragma once

#include <cstdint>
#include <string>

#include "shared/base/bytes.h"

namespace bulkhead {

// Pass one result as the next seed to hash several pieces.
std::uint64_t hash_of(ByteView bytes, std::uint64_t seed = 0);

// 32 hex digits, as `xxhsum -H2` prints them.
std::string fingerprint(ByteView bytes);

}  // namespace bulkhead
