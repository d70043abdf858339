#include "gameproc/module/tag_heap.h"

#include <cstdlib>

namespace bulkhead {
namespace {

// Old mods often forget the NUL of a string. Other engines' padding forgives that, and so does this.
constexpr std::size_t kSlack = 8;

}  // namespace

void* TagHeap::allocate(std::size_t size, int tag) {
  void* block = std::calloc(1, size + kSlack);
  if (block != nullptr) tags_[block] = tag;
  return block;
}

bool TagHeap::free(void* block) {
  if (tags_.erase(block) == 0) return false;
  std::free(block);
  return true;
}

void TagHeap::free_all(int tag) {
  std::erase_if(tags_, [&](const auto& entry) {
    if (entry.second != tag) return false;
    std::free(entry.first);
    return true;
  });
}

}  // namespace bulkhead
