// Reading and writing the mod's memory by address. It may be unaligned, and a sanitizer may have fenced parts
// of it off.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bulkhead {

using Address = std::uintptr_t;

// With 32 bits, text and large numbers look like pointers too, and now and then are the address of something.
inline constexpr bool kNumbersPassForPointers = sizeof(Address) == 4;

inline constexpr std::uint64_t kLowestPointer = 0x10ULL << 40,
                               kPointerRange = 0x70ULL << 40;  // With 64 bits.

// Whether a word is in the range where Linux puts heaps, stacks and libraries. With 32 bits that is all but
// the small integers and the floats of a game's size, whose addresses only a process of 700 MiB gets to.
constexpr bool looks_like_pointer(std::uint64_t word) {
  if (!kNumbersPassForPointers) return word - kLowestPointer < kPointerRange;
  const std::uint64_t exponent = word >> 24 & 0x7f;
  return word >= 0x400000 && word < 0xffffe000 && (exponent < 0x30 || exponent > 0x4b);
}

// The same, for a caller that does not go on to look the address up. It is slower and surer.
bool passes_for_pointer(Address word);

template <typename T = Address>
[[gnu::no_sanitize_address]] T peek(Address at) {
  using Unaligned [[gnu::aligned(1), gnu::may_alias]] = T;
  return *reinterpret_cast<const Unaligned*>(at);
}

template <typename T = Address>
[[gnu::no_sanitize_address]] void poke(Address at, T value) {
  using Unaligned [[gnu::aligned(1), gnu::may_alias]] = T;
  *reinterpret_cast<Unaligned*>(at) = value;
}

// Calls visit(place, value) for each aligned word that looks like a pointer.
template <typename Visit>
void scan_words(Address start, std::size_t size, const Visit& visit) {
  constexpr std::size_t kWord = sizeof(Address);
  for (Address at = (start + kWord - 1) / kWord * kWord; at + kWord <= start + size; at += kWord) {
    if (const Address value = peek(at); looks_like_pointer(value)) visit(at, value);
  }
}

bool same_bytes(Address a, Address b, std::size_t size);
bool all_zero(Address start, std::size_t size);
void copy_bytes(Address to, Address from, std::size_t size);
void clear_bytes(Address start, std::size_t size);
std::uint64_t hash_at(Address start, std::size_t size);

}  // namespace bulkhead
