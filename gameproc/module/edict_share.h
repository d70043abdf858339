#pragma once

#include <span>

#include "ipc/memory/shared_region.h"
#include "shared/abi/edict.h"

namespace bulkhead {

// The game process's side of the shared region. The mod decides where its edicts live, in a block or in .bss,
// so the region comes to them: their pages are copied into it and replaced by it. Whatever else is on the
// first and last page goes along, unharmed.
class EdictShare {
 public:
  // Does not own the descriptor.
  explicit EdictShare(int region);

  Board& board() const { return *reinterpret_cast<Board*>(head_.data()); }

  // Makes sure that the edicts which clients can be sent are shared, and returns the offset of the first in
  // the region. It costs nothing unless they have moved.
  std::size_t share(const EdictArray& edicts);
  // Where the mod has them.
  std::span<std::byte> pages() const { return pages_; }

 private:
  void make_private();

  int region_;
  std::size_t page_size_;
  Mapping head_;  // The board and the first page of edicts.
  std::span<std::byte> pages_;
};

}  // namespace bulkhead
