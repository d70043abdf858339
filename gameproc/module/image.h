// What is known of loaded libraries from their program headers.
#pragma once

#include <link.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace bulkhead {

struct Segment {
  std::uintptr_t start, size;
  bool writable, executable;

  bool holds(std::uintptr_t address) const { return address - start < size; }
};

// Those of one library, or with null, of all.
std::vector<Segment> segments_of(const link_map* library);

// From now on, the library's calls of another's function go to `replacement`.
void redirect_import(const link_map& library, std::string_view name, void* replacement);

// Whether a word is in the range where Linux puts heaps, stacks and libraries. Few numbers are.
constexpr bool looks_like_pointer(std::uint64_t word) { return (word >> 40) - 0x10 < 0x70; }

}  // namespace bulkhead
