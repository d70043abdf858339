#pragma once

#include <cstddef>
#include <unordered_map>

namespace bulkhead {

// The memory behind TagMalloc. The record of the blocks is kept apart from them, where a mod's overrun cannot
// spoil it. Blocks are not freed on destruction: they last as long as the process.
class TagHeap {
 public:
  // Zeroed. Null if there is no memory.
  void* allocate(std::size_t size, int tag);
  // False if that is no live block.
  [[nodiscard]] bool free(void* block);
  void free_all(int tag);

 private:
  std::unordered_map<void*, int> tags_;
};

}  // namespace bulkhead
