#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace bulkhead {

// Memory from TagMalloc, or from malloc and its kin.
struct Block {
  std::uintptr_t start;
  std::size_t size;
  std::optional<int> tag;  // None for one from malloc.
  std::uint64_t serial;    // Rises with each block of either kind.
  bool is_mods;            // The mod's own code asked for it, and not some library that the mod uses.
};

// In a list that is sorted by `start`, the item that holds the address, or else the one that ends there. Null
// if there is none.
template <typename List>
auto* item_at(List& list, std::uintptr_t address) {
  const auto next =
      std::partition_point(list.begin(), list.end(), [&](const auto& item) { return item.start <= address; });
  return next != list.begin() && address - next[-1].start <= next[-1].size ? &next[-1] : nullptr;
}

}  // namespace bulkhead
