// These do not call memcmp or memcpy, which a sanitizer in the mod would take over.
#include "gameproc/heap/words.h"

#include <sys/mman.h>

#include "shared/base/hash.h"
#include "shared/base/page.h"

namespace bulkhead {
namespace {

constexpr std::size_t kWord = sizeof(Address);

}  // namespace

bool passes_for_pointer(Address word) {
  const auto is_mapped = [&] { return msync(reinterpret_cast<void*>(word & -kPage), 1, MS_ASYNC) == 0; };
  return looks_like_pointer(word) && (!kNumbersPassForPointers || is_mapped());
}

bool same_bytes(Address a, Address b, std::size_t size) {
  std::size_t at = 0;
  while (at + kWord <= size && peek(a + at) == peek(b + at)) at += kWord;
  while (at < size && peek<char>(a + at) == peek<char>(b + at)) at++;
  return at == size;
}

bool all_zero(Address start, std::size_t size) {
  std::size_t at = 0;
  while (at + kWord <= size && peek(start + at) == 0) at += kWord;
  while (at < size && peek<char>(start + at) == 0) at++;
  return at == size;
}

void clear_bytes(Address start, std::size_t size) {
  for (std::size_t at = 0; at < size; at++) {
    if (peek<char>(start + at) != 0) poke<char>(start + at, 0);
  }
}

std::uint64_t hash_at(Address start, std::size_t size) {
  return hash_of({reinterpret_cast<const std::uint8_t*>(start), size});
}

// What is alike already is not written, which leaves unused pages unused.
void copy_bytes(Address to, Address from, std::size_t size) {
  std::size_t at = 0;
  for (; at + kWord <= size; at += kWord) {
    if (peek(to + at) != peek(from + at)) poke(to + at, peek(from + at));
  }
  for (; at < size; at++) {
    if (peek<char>(to + at) != peek<char>(from + at)) poke(to + at, peek<char>(from + at));
  }
}

}  // namespace bulkhead
