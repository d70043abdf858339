#include "gameproc/heap/tag_heap.h"

#include <cstdlib>

#include "gameproc/heap/allocations.h"

namespace bulkhead {
namespace {

bool is_sanitized() {
  static const bool has_sanitizer = std::getenv("LD_PRELOAD") != nullptr;
  return has_sanitizer;
}

// Old mods often forget the NUL of a string. Other engines' padding forgives that, and so does this, unless
// the mod's author has a sanitizer look for such mistakes.
std::size_t slack() { return is_sanitized() ? 0 : 8; }

// Such as the edicts. A sanitizer can watch only the blocks that come from it.
bool is_for_estate(std::size_t size, int tag) {
  constexpr int kTagGame = 765;
  constexpr std::size_t kLarge = 128 << 10;
  return tag == kTagGame && size >= kLarge && !is_sanitized();
}

}  // namespace

void* TagHeap::allocate(std::size_t size, int tag) {
  return allocate_like({0, 0, tag, take_serial(), true}, size);
}

void* TagHeap::allocate_like(const Block& original, std::size_t size) {
  if (!original.tag) return malloc_like(original, size);
  void* block = is_for_estate(size, *original.tag) ? estate_.allocate(size) : nullptr;
  if (block == nullptr) block = std::calloc(1, size + slack());
  const auto start = reinterpret_cast<std::uintptr_t>(block);
  if (block != nullptr) blocks_[start] = {start, size, original.tag, original.serial, true};
  return block;
}

bool TagHeap::free(void* block) {
  if (blocks_.erase(reinterpret_cast<std::uintptr_t>(block)) == 0) return false;
  give_back(reinterpret_cast<std::uintptr_t>(block));
  return true;
}

void TagHeap::release(const Block& block) {
  blocks_.erase(block.start);
  give_back(block.start);
}

void TagHeap::give_back(std::uintptr_t start) {
  void* const block = reinterpret_cast<void*>(start);
  if (!estate_.free(block)) std::free(block);
}

void TagHeap::free_all(int tag, std::uint64_t after) {
  std::erase_if(blocks_, [&](const auto& entry) {
    if (entry.second.tag != tag || entry.second.serial <= after) return false;
    give_back(entry.first);
    return true;
  });
}

const Block* TagHeap::block_at(std::uintptr_t address) const {
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) return nullptr;
  const Block& block = std::prev(next)->second;
  return address - block.start <= block.size ? &block : nullptr;
}

std::vector<Block> TagHeap::all_blocks() const {
  std::vector<Block> all = malloc_blocks();
  for (const auto& [start, block] : blocks_) all.push_back(block);
  std::ranges::sort(all, {}, &Block::start);
  return all;
}

}  // namespace bulkhead
