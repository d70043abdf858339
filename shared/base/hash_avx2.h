#pragma once

#include <cstddef>
#include <cstdint>

namespace bulkhead {

// As XXH3_64bits in half the time, for a processor that has AVX2.
std::uint64_t xxh3_by_avx2(const void* bytes, std::size_t size);

}  // namespace bulkhead
