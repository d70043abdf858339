#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <vector>

#include "shared/base/page.h"

namespace bulkhead {

// As reserve(), for room that is about to be filled. Fresh pages come far cheaper together than by a fault
// each.
template <typename T>
void reserve_to_fill(std::vector<T>& list, std::size_t count) {
  constexpr std::uintptr_t kWorthACall = 16 * kPage;
  if (count <= list.capacity()) return;
  list.reserve(count);
  const std::size_t size = count * sizeof(T), lead = -reinterpret_cast<std::uintptr_t>(list.data()) % kPage;
  if (size >= kWorthACall)
    madvise(reinterpret_cast<char*>(list.data()) + lead, (size - lead) / kPage * kPage, MADV_POPULATE_WRITE);
}

}  // namespace bulkhead
