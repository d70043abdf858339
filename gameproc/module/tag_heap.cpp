#include "gameproc/module/tag_heap.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "gameproc/module/image.h"

namespace bulkhead {
namespace {

// Old mods often forget the NUL of a string. Other engines' padding forgives that, and so does this.
constexpr std::size_t kSlack = 8;

// Null in a mod's other threads, whose blocks are left to the C library.
thread_local TagHeap* adopter = nullptr;

void* adopted_calloc(std::size_t count, std::size_t size) {
  const bool absurd = size != 0 && count > std::numeric_limits<std::ptrdiff_t>::max() / size;
  return adopter == nullptr || absurd ? std::calloc(count, size)
                                      : adopter->allocate(count * size, std::nullopt);
}

void* adopted_malloc(std::size_t size) { return adopted_calloc(1, size); }

char* adopted_strdup(const char* text) {
  const std::size_t size = std::strlen(text) + 1;
  void* copy = adopted_malloc(size);
  return static_cast<char*>(copy != nullptr ? std::memcpy(copy, text, size) : nullptr);
}

void adopted_free(void* block) {
  if (adopter == nullptr || !adopter->free(block)) std::free(block);
}

}  // namespace

void* TagHeap::allocate(std::size_t size, std::optional<int> tag) {
  void* block = std::calloc(1, size + kSlack);
  const auto start = reinterpret_cast<std::uintptr_t>(block);
  if (block != nullptr) blocks_[start] = {start, size, tag, allocated_++};
  return block;
}

bool TagHeap::free(void* block) {
  if (blocks_.erase(reinterpret_cast<std::uintptr_t>(block)) == 0) return false;
  std::free(block);
  return true;
}

void TagHeap::free_all(int tag) {
  std::erase_if(blocks_, [&](const auto& entry) {
    if (entry.second.tag != tag) return false;
    std::free(reinterpret_cast<void*>(entry.first));
    return true;
  });
}

void* TagHeap::reallocate(void* block, std::size_t size) {
  if (block == nullptr) return adopted_malloc(size);
  const Block* known = block_at(reinterpret_cast<std::uintptr_t>(block));
  if (known == nullptr) return std::realloc(block, size);
  void* moved = adopted_malloc(size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(size, known->size));
  adopted_free(block);
  return moved;
}

void TagHeap::adopt_malloc(const link_map& library) {
  adopter = this;
  const auto redirect = [&](std::string_view name, auto* function) {
    redirect_import(library, name, reinterpret_cast<void*>(function));
  };
  redirect("malloc", adopted_malloc);
  redirect("calloc", adopted_calloc);
  redirect("strdup", adopted_strdup);
  redirect("free", adopted_free);
  redirect(
      "realloc", +[](void* block, std::size_t size) {
        return adopter != nullptr ? adopter->reallocate(block, size) : std::realloc(block, size);
      });
}

const TagHeap::Block* TagHeap::block_at(std::uintptr_t address) const {
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) return nullptr;
  const Block& block = std::prev(next)->second;
  return address - block.start <= block.size ? &block : nullptr;
}

}  // namespace bulkhead
