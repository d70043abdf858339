#include "gameproc/module/edict_share.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "gameproc/checkpoint/pages.h"

namespace bulkhead {
namespace {

constexpr int kReadWrite = PROT_READ | PROT_WRITE;

void* checked(void* mapping) {
  if (mapping == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot share the edicts");
  return mapping;
}

// Fills a fresh mapping from `pages`, then moves it into their place in one step.
void replace(std::span<std::byte> pages, void* fresh) {
  copy_what_differs(static_cast<std::byte*>(checked(fresh)), pages.data(), pages.size(), false);
  checked(mremap(fresh, pages.size(), pages.size(), MREMAP_MAYMOVE | MREMAP_FIXED, pages.data()));
}

// Whether a write to the region shows at `own`.
[[gnu::no_sanitize_address]] bool same_memory(const volatile std::byte* own, volatile std::byte* in_region) {
  const std::byte original = *in_region;
  if (*own != original) return false;
  *in_region = ~original;
  const bool followed = *own == ~original;
  *in_region = original;
  return followed;
}

}  // namespace

EdictShare::EdictShare(int region)
    : region_(region),
      page_size_(sysconf(_SC_PAGESIZE)),
      head_(region, 0, kEdictPages + page_size_, kReadWrite) {}

std::size_t EdictShare::share(const EdictArray& edicts) {
  auto* const first = reinterpret_cast<std::byte*>(edicts.first);
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(first) % page_size_;
  const std::size_t size = lead + edicts.stride * std::min(edicts.capacity, kMaxEdicts);
  const std::span pages(first - lead, (size + page_size_ - 1) / page_size_ * page_size_);

  // A mod that frees its array and makes another may get the same address, with new pages behind it.
  if (pages.data() != pages_.data() || pages.size() != pages_.size() ||
      !same_memory(first, head_.data() + kEdictPages + lead)) {
    make_private();
    replace(pages, mmap(nullptr, pages.size(), kReadWrite, MAP_SHARED, region_, kEdictPages));
    pages_ = pages;
  }
  return kEdictPages + lead;
}

// The old array's pages may be in use for something else by now, which must not show through the new one.
// They may also be gone, or have given way to another mapping.
void EdictShare::make_private() {
  if (pages_.empty()) return;
  const Mapping region(region_, kEdictPages, pages_.size(), kReadWrite);
  for (std::size_t at = 0; at < pages_.size(); at += page_size_) {
    const std::span page = pages_.subspan(at, page_size_);
    const bool mapped = msync(page.data(), page.size(), MS_ASYNC) == 0;
    if (mapped && same_memory(page.data(), region.data() + at)) {
      replace(page, mmap(nullptr, page.size(), kReadWrite, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    }
  }
}

}  // namespace bulkhead
