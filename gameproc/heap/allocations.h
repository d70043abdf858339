// This program defines malloc, operator new and their kin in the system's place. They pass each request on,
// and note those of the mod and of the libraries that it uses. The engine's own are not noted.
//
// A noted block is zeroed. What is left of an old pointer under a small field would pass for a pointer in a
// reload, and would differ from run to run.
#pragma once

#include <vector>

#include "gameproc/heap/block.h"

namespace bulkhead {

// Call it before all that follows, and before the mod is loaded.
void note_allocations();

// Those that are live, in no order.
std::vector<Block> malloc_blocks();

// The serial of the latest block.
std::uint64_t last_serial();
std::uint64_t take_serial();

// A zeroed block of another size, noted as `original` is. Null if there is no memory.
void* malloc_like(const Block& original, std::size_t size);

// From now on, the code in this range is the mod's, or is so no longer.
void add_mod_code(std::uintptr_t start, std::uintptr_t end);
void remove_mod_code(std::uintptr_t start);

// While one exists, nothing is noted in this thread. It is for the engine's use of libraries.
class Unnoted {
 public:
  Unnoted();
  ~Unnoted();
  Unnoted(const Unnoted&) = delete;
  Unnoted& operator=(const Unnoted&) = delete;
};

// Sets aside all that are Unnoted, while the mod runs.
class Noted {
 public:
  Noted();
  ~Noted();
  Noted(const Noted&) = delete;
  Noted& operator=(const Noted&) = delete;

 private:
  int set_aside_;
};

}  // namespace bulkhead
