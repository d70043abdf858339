#include "shared/base/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

#include "shared/base/hash_avx2.h"

namespace bulkhead {
namespace {

std::string digits_of(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

std::uint64_t hash_of(ByteView bytes, std::uint64_t seed) {
  // A seed of XXH3's own costs a set-up at each call, so the pieces are hashed apart and then joined.
  const auto xxh3 = __builtin_cpu_supports("avx2") ? xxh3_by_avx2 : XXH3_64bits;
  const std::uint64_t pair[] = {seed, xxh3(bytes.data(), bytes.size())};
  return XXH3_64bits(pair, sizeof pair);
}

std::string fingerprint(ByteView bytes) { return digits_of(XXH3_128bits(bytes.data(), bytes.size())); }

Fingerprinter::Fingerprinter() : state_(XXH3_createState(), XXH3_freeState) {
  if (XXH3_128bits_reset(state_.get()) != XXH_OK) throw std::bad_alloc();
}

void Fingerprinter::add(ByteView piece) { XXH3_128bits_update(state_.get(), piece.data(), piece.size()); }

std::string Fingerprinter::finish() const { return digits_of(XXH3_128bits_digest(state_.get())); }

}  // namespace bulkhead
