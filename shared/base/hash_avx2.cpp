// Compiled for AVX2, so it must use nothing that another source could share with it.
#include "shared/base/hash_avx2.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace bulkhead {

std::uint64_t xxh3_by_avx2(const void* bytes, std::size_t size) { return XXH3_64bits(bytes, size); }

}  // namespace bulkhead
