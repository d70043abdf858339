#pragma once

#include <link.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

namespace bulkhead {

// The memory behind TagMalloc. The record of the blocks is kept apart from them, where a mod's overrun cannot
// spoil it. Blocks are not freed on destruction: they last as long as the process.
class TagHeap {
 public:
  struct Block {
    std::uintptr_t start;
    std::size_t size;
    std::optional<int> tag;  // None for one from malloc.
    std::uint64_t serial;    // Unlike its address, the same in each run.
  };

  // Zeroed. Null if there is no memory.
  void* allocate(std::size_t size, std::optional<int> tag);
  // False if that is no live block.
  [[nodiscard]] bool free(void* block);
  void free_all(int tag);

  // From now on, what the library's own code gets from malloc and its kin is recorded too, and zeroed. Only
  // one heap in a process can do so.
  void adopt_malloc(const link_map& library);

  // Null if the address is in none.
  const Block* block_at(std::uintptr_t address) const;
  const std::map<std::uintptr_t, Block>& blocks() const { return blocks_; }

 private:
  void* reallocate(void* block, std::size_t size);

  std::map<std::uintptr_t, Block> blocks_;
  std::uint64_t allocated_ = 0;
};

}  // namespace bulkhead
