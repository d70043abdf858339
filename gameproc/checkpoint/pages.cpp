#include "gameproc/checkpoint/pages.h"
#include "shared/base/page.h"

namespace bulkhead {

[[gnu::no_sanitize_address]] void copy_what_differs(std::byte* to, const std::byte* from, std::size_t size,
                                                    bool to_is_zero) {
  using Word [[gnu::may_alias]] = unsigned long;
  constexpr std::size_t kWords = kPage / sizeof(Word);
  for (std::size_t at = 0; at < size; at += kPage) {
    volatile Word* const target = reinterpret_cast<Word*>(to + at);
    const Word* const source = reinterpret_cast<const Word*>(from + at);
    std::size_t word = 0;
    while (word < kWords && source[word] == (to_is_zero ? 0 : target[word])) word++;
    for (; word < kWords; word++) target[word] = source[word];
  }
}

}  // namespace bulkhead
