// Large blocks at addresses of the host's choosing. Some mods write pointers to edicts into their saves as
// they are, and those load only if the array comes back where it was.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

namespace bulkhead {

// Each block takes the first gap that fits, so the same calls give the same addresses.
class Estate {
 public:
  // The upper half of the number chooses the addresses. With 0, it has no room.
  explicit Estate(std::uint64_t placement = 0);

  // Zeroed. Null if there is no room.
  void* allocate(std::size_t size);
  // False if that is none of its blocks.
  bool free(void* block);

 private:
  std::uintptr_t first_ = 0, end_ = 0;
  std::map<std::uintptr_t, std::size_t> mappings_;
};

}  // namespace bulkhead
