// All of this may run before main, and before a sanitizer has set itself up.
#include "gameproc/heap/allocations.h"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <sys/auxv.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <unordered_map>

#include <cerrno>
#include <utility>
#include "gameproc/heap/real_function.h"

extern "C" const char __executable_start[], __etext[];

namespace bulkhead {
namespace {

auto* real_free() { return REAL(free); }

// Looking a function up frees the loader's last error, so free must be known before there can be one.
void* real_malloc(std::size_t size) {
  real_free();
  return REAL(malloc)(size);
}

template <typename T>
struct RealAllocator {
  using value_type = T;

  RealAllocator() = default;
  template <typename Other>
  RealAllocator(const RealAllocator<Other>&) {}

  T* allocate(std::size_t count) {
    void* memory = real_malloc(count * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    return memory != nullptr ? static_cast<T*>(memory) : throw std::bad_alloc();
  }
  void deallocate(T* memory, std::size_t) { real_free()(memory); }
  bool operator==(const RealAllocator&) const = default;
};

struct Note {
  std::size_t size;
  std::uint64_t serial;
  std::uintptr_t caller;  // 0 once that is known to have been the mod.
};

struct Range {
  std::uintptr_t start, end;

  bool holds(std::uintptr_t address) const { return address - start < end - start; }
};

struct Ledger {
  std::mutex lock;
  std::unordered_map<void*, Note, std::hash<void*>, std::equal_to<>,
                     RealAllocator<std::pair<void* const, Note>>>
      notes;
  std::vector<Range, RealAllocator<Range>> mod_code;
  Range loader{};

  bool is_mods(std::uintptr_t caller) const {
    return std::ranges::any_of(mod_code, [&](const Range& range) { return range.holds(caller); });
  }
};

Ledger* ledger = nullptr;
std::atomic<std::uint64_t> serials;
thread_local int unnoted = 0;

void* noted(void* block, std::size_t size, const void* return_address, std::size_t kept = 0) noexcept {
  const auto caller = reinterpret_cast<std::uintptr_t>(return_address);
  const Range engine{reinterpret_cast<std::uintptr_t>(__executable_start),
                     reinterpret_cast<std::uintptr_t>(__etext)};
  if (ledger == nullptr || block == nullptr || engine.holds(caller) || unnoted > 0 ||
      ledger->loader.holds(caller))
    return block;

  const Unnoted for_an_exception;  // Which is allocated while the lock is held.
  const std::lock_guard held(ledger->lock);
  if (kept < size) std::memset(static_cast<char*>(block) + kept, 0, size - kept);
  try {
    ledger->notes[block] = {size, ++serials, ledger->is_mods(caller) ? 0 : caller};
  } catch (const std::bad_alloc&) {
    real_free()(block);
    return nullptr;
  }
  return block;
}

// A large block is fresh from the system, and zeroing it would make its pages real.
void* allocated(std::size_t size, const void* caller) noexcept {
  constexpr std::size_t kLarge = 128 << 10;
  return size < kLarge ? noted(real_malloc(size), size, caller)
                       : noted(REAL(calloc)(1, size), size, caller, size);
}

std::optional<Note> forget(void* block) noexcept {
  if (ledger == nullptr || block == nullptr) return std::nullopt;
  const std::lock_guard held(ledger->lock);
  const auto node = ledger->notes.extract(block);
  return node ? std::optional(node.mapped()) : std::nullopt;
}

void* resized(void* block, std::size_t size, const void* caller) noexcept {
  const std::optional<Note> before = forget(block);
  void* const moved = REAL(realloc)(block, size);
  if (moved != nullptr)
    return noted(moved, size, caller, before ? before->size : block != nullptr ? size : 0);
  if (before && size > 0) noted(block, before->size, caller, before->size);
  return nullptr;
}

void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

}  // namespace

void note_allocations() {
  if (ledger != nullptr) return;
  auto* const made = new Ledger;
  dl_find_object loader{};
  _dl_find_object(reinterpret_cast<void*>(getauxval(AT_BASE)), &loader);
  made->loader = {reinterpret_cast<std::uintptr_t>(loader.dlfo_map_start),
                  reinterpret_cast<std::uintptr_t>(loader.dlfo_map_end)};
  ledger = made;
}

// Nothing is allocated or freed under the lock, which that would take again.
std::vector<Block> malloc_blocks() {
  for (std::vector<Block> blocks;; blocks.reserve(2 * blocks.capacity() + 64)) {
    const std::lock_guard held(ledger->lock);
    if (ledger->notes.size() > blocks.capacity()) continue;
    for (const auto& [start, note] : ledger->notes)
      blocks.push_back(
          {reinterpret_cast<std::uintptr_t>(start), note.size, std::nullopt, note.serial, note.caller == 0});
    return blocks;
  }
}

std::uint64_t last_serial() { return serials; }
std::uint64_t take_serial() { return ++serials; }

void* malloc_like(const Block& original, std::size_t size) {
  constexpr std::size_t kAlignment = 64;  // As much as the mod can have asked for.
  void* const block = REAL(memalign)(kAlignment, size);
  if (block == nullptr) return nullptr;
  std::memset(block, 0, size);
  const std::lock_guard held(ledger->lock);
  ledger->notes[block] = {size, original.serial, original.is_mods ? 0U : 1U};
  return block;
}

// Its constructors have run by now.
void add_mod_code(std::uintptr_t start, std::uintptr_t end) {
  const std::lock_guard held(ledger->lock);
  const Range& range = ledger->mod_code.emplace_back(Range{start, end});
  for (auto& [block, note] : ledger->notes) note.caller = range.holds(note.caller) ? 0 : note.caller;
}

void remove_mod_code(std::uintptr_t start) {
  const std::lock_guard held(ledger->lock);
  std::erase_if(ledger->mod_code, [&](const Range& range) { return range.start == start; });
}

Noted::Noted() : set_aside_(std::exchange(unnoted, 0)) {}
Noted::~Noted() { unnoted = set_aside_; }

Unnoted::Unnoted() { unnoted++; }
Unnoted::~Unnoted() { unnoted--; }

}  // namespace bulkhead

using bulkhead::noted;
using bulkhead::real_free;
using bulkhead::real_malloc;

#define CALLER __builtin_return_address(0)

#pragma GCC visibility push(default)
extern "C" {

void* malloc(std::size_t size) noexcept { return bulkhead::allocated(size, CALLER); }

void* calloc(std::size_t count, std::size_t size) noexcept {
  return noted(REAL(calloc)(count, size), count * size, CALLER, count * size);
}

void* realloc(void* block, std::size_t size) noexcept { return bulkhead::resized(block, size, CALLER); }

void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return noted(REAL(memalign)(alignment, size), size, CALLER);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return noted(REAL(aligned_alloc)(alignment, size), size, CALLER);
}

int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
  if (const int error = REAL(posix_memalign)(block, alignment, size)) return error;
  return (*block = noted(*block, size, CALLER)) != nullptr ? 0 : ENOMEM;
}

char* strdup(const char* text) noexcept {
  const std::size_t size = std::strlen(text) + 1;
  void* const copy = noted(real_malloc(size), size, CALLER, size);
  return static_cast<char*>(copy != nullptr ? std::memcpy(copy, text, size) : nullptr);
}

void free(void* block) noexcept {
  bulkhead::forget(block);
  real_free()(block);
}
}

void* operator new(std::size_t size) { return bulkhead::or_throw(bulkhead::allocated(size, CALLER)); }
void* operator new[](std::size_t size) { return bulkhead::or_throw(bulkhead::allocated(size, CALLER)); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return bulkhead::allocated(size, CALLER);
}
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept {
  return bulkhead::allocated(size, CALLER);
}
void operator delete(void* block) noexcept { free(block); }
void operator delete[](void* block) noexcept { free(block); }
void operator delete(void* block, std::size_t) noexcept { free(block); }
void operator delete[](void* block, std::size_t) noexcept { free(block); }
#pragma GCC visibility pop
