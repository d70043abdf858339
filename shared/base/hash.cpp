#include "shared/base/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

#include "shared/base/hash_avx2.h"

namespace bulkhead {

std::uint64_t hash_of(ByteView bytes, std::uint64_t seed) {
  // A seed of XXH3's own costs a set-up at each call, so the pieces are hashed apart and then joined.
  const auto xxh3 = __builtin_cpu_supports("avx2") ? xxh3_by_avx2 : XXH3_64bits;
  const std::uint64_t pair[] = {seed, xxh3(bytes.data(), bytes.size())};
  return XXH3_64bits(pair, sizeof pair);
}

std::string fingerprint(ByteView bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace bulkhead
