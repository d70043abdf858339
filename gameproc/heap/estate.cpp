#include "gameproc/heap/estate.h"

#include <sys/mman.h>

#include "gameproc/heap/words.h"
#include "shared/base/page.h"

namespace bulkhead {
namespace {

// Just below the lanes of gameproc/image/placer.cpp, and for the same reasons.
constexpr std::uint64_t kEstateStart = kNumbersPassForPointers ? 0x0c00'0000 : 0x1700'0000'0000;
constexpr std::uint64_t kEstateSize = kNumbersPassForPointers ? 0x400'0000 : 0x100'0000'0000;
// On each side of a block. A heap forgives a look at the edict before the first, and so does this.
constexpr std::size_t kMargin = 16 * kPage;

}  // namespace

Estate::Estate(std::uint64_t placement) {
  if (placement == 0) return;
  first_ = kEstateStart + (placement >> 32) % (kEstateSize / 4 / kPage) * kPage;
  end_ = kEstateStart + kEstateSize;
}

void* Estate::allocate(std::size_t size) {
  if (size > end_ - first_) return nullptr;
  const std::size_t length = (size + kPage - 1) / kPage * kPage + 2 * kMargin;
  std::uintptr_t at = first_;
  for (const auto& [start, taken] : mappings_) {
    if (start - at >= length) break;
    at = start + taken;
  }
  if (end_ - at < length || mmap(reinterpret_cast<void*>(at), length, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
    return nullptr;
  mappings_[at] = length;
  return reinterpret_cast<void*>(at + kMargin);
}

bool Estate::free(void* block) {
  const auto mapping = mappings_.extract(reinterpret_cast<std::uintptr_t>(block) - kMargin);
  if (mapping) munmap(reinterpret_cast<void*>(mapping.key()), mapping.mapped());
  return !mapping.empty();
}

}  // namespace bulkhead
