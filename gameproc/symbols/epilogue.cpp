#include "gameproc/symbols/epilogue.h"

#include <algorithm>
#include <span>

namespace bulkhead {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kReturnAndPop = "\xc2\x04\x00"sv;

// In these, ? stands for any byte.
constexpr std::string_view kFrameEndings[] = {
    "\xc9",                  // leave
    "\x5b",                  // pop %ebx
    "\x5d",                  // pop %ebp
    "\x5e",                  // pop %esi
    "\x5f",                  // pop %edi
    "\x83\xc4?",             // add $BYTE, %esp
    "\x81\xc4??\x00\x00"sv,  // add $WORD, %esp
    "\x8d\x61\xfc",          // lea -4(%ecx), %esp
};

// Instructions that go on with a distance, whose lowest byte may be any. Those of data are aligned.
constexpr std::string_view kDistanceOpenings[] = {
    "\xe8",      // call
    "\xe9",      // jmp
    "\x05",      // add to %eax, on the way to the global offset table
    "\x81\xc1",  // Likewise, to the other registers
    "\x81\xc2", "\x81\xc3", "\x81\xc5", "\x81\xc6", "\x81\xc7",
};

bool ends_in_one_of(std::string_view code, std::span<const std::string_view> patterns) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return code.size() >= pattern.size() &&
           std::ranges::equal(pattern, code.substr(code.size() - pattern.size()),
                              [](char wanted, char found) { return wanted == '?' || wanted == found; });
  });
}

}  // namespace

bool has_epilogue_that_pops_a_word(ByteView code) {
  const std::string_view text = as_text(code);
  for (std::size_t at = text.find(kReturnAndPop, 1); at != text.npos; at = text.find(kReturnAndPop, at + 1)) {
    if (ends_in_one_of(text.substr(0, at), kFrameEndings) &&
        !ends_in_one_of(text.substr(0, at - 1), kDistanceOpenings))
      return true;
  }
  return false;
}

}  // namespace bulkhead
