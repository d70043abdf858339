// Moves a mod's state from one build to another that has been loaded beside it. docs/reload.md has the rules.
//
//   Succession  pairs the two builds' symbols, and Shapes their types
//   Survey      finds the type of each block
//   Placing     decides which blocks move, and where
//   Mover       merges the variables and rebuilds the blocks, with Pointers telling where each pointer goes
//   sweep()     gives back what the new build's Init made in vain
#pragma once

#include <functional>
#include <set>

#include "gameproc/heap/tag_heap.h"
#include "gameproc/image/loaded_build.h"

namespace bulkhead {

struct Handover {
  LoadedBuild& from;
  LoadedBuild& to;  // Its Init has run, and its baseline has been taken.
  TagHeap& heap;
  std::uint64_t last_of_first_init;  // The serial of the last block that the first build's Init made.
  std::uint64_t last_old_block;      // Later ones are the new build's.
  std::set<int> new_descriptors;     // That the new build's Init left open.
  std::function<bool(Address)> is_cvar;
};

struct EnginePointer {
  Address address;
  std::size_t room = SIZE_MAX;  // After the move, from there to the end of its block or variable.
};

struct Moved {
  int variables = 0;  // That kept a value of the running match.
  int pointers = 0;
  std::vector<std::string> changed_types;
};

// `engine_pointers` are moved too. An error says what has no place in the new build, and leaves both builds
// in ruins. Otherwise the old one can be retired.
Result<Moved> transfer(const Handover& handover, std::span<EnginePointer> engine_pointers);

}  // namespace bulkhead
