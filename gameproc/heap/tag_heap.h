#pragma once

#include <map>

#include "gameproc/heap/block.h"
#include "gameproc/heap/estate.h"

namespace bulkhead {

// The memory behind TagMalloc. The record of the blocks is kept apart from them, where a mod's overrun cannot
// spoil it. Blocks are not freed on destruction: they last as long as the process.
class TagHeap {
 public:
  // Before the first block. The number is an Estate's.
  void place(std::uint64_t placement) { estate_ = Estate(placement); }

  // Zeroed. Null if there is no memory.
  void* allocate(std::size_t size, int tag);
  // False if that is no live block.
  [[nodiscard]] bool free(void* block);
  // Spares the blocks up to that serial.
  void free_all(int tag, std::uint64_t after = 0);

  // Null if the address is in none.
  const Block* block_at(std::uintptr_t address) const;

  // These three are for blocks from malloc too. The list is sorted by address.
  std::vector<Block> all_blocks() const;
  void* allocate_like(const Block& original, std::size_t size);
  void release(const Block& block);

 private:
  void give_back(std::uintptr_t start);

  Estate estate_;
  std::map<std::uintptr_t, Block> blocks_;
};

}  // namespace bulkhead
