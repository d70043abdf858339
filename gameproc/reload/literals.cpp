#include "gameproc/reload/literals.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <string>
#include <string_view>

namespace bulkhead {
namespace {

// Nothing says how long a constant is that is no text.
constexpr std::size_t kBytesKept = 4096;
// A literal may go on after a NUL, so of several matches the one is taken that agrees longest.
constexpr std::size_t kBytesCompared = 256, kMostMatches = 32;

bool is_printable(std::string_view text) {
  return std::ranges::all_of(text,
                             [](unsigned char c) { return (c >= ' ' && c < 127) || c == '\n' || c == '\t'; });
}

const char* find_text(std::string_view bytes, std::size_t length, std::string_view rest) {
  const char* best = nullptr;
  std::ptrdiff_t longest = 0;
  for (std::size_t matches = 0; matches < kMostMatches; matches++) {
    const auto* found = static_cast<const char*>(memmem(rest.data(), rest.size(), bytes.data(), length));
    if (found == nullptr) break;
    rest.remove_prefix(found - rest.data());
    const std::ptrdiff_t agreed =
        std::ranges::mismatch(bytes.substr(0, length + kBytesCompared), rest).in2 - rest.begin();
    if (agreed > longest) best = found;
    longest = std::max(longest, agreed);
    rest.remove_prefix(1);
  }
  return best;
}

// Each is kept once, however often it is asked for.
const char* keep(std::string_view bytes) {
  static auto* const kept = new std::set<std::string, std::less<>>;
  return kept->emplace(bytes).first->data();
}

}  // namespace

Address move_literal(Address literal, bool is_text, std::string_view old_literals,
                     std::string_view new_literals) {
  const std::string_view bytes =
      old_literals.substr(literal - reinterpret_cast<Address>(old_literals.data()));
  const std::string_view text = bytes.substr(0, bytes.find('\0'));
  if (!is_text && (text.size() < 2 || !is_printable(text)))
    return reinterpret_cast<Address>(keep(bytes.substr(0, kBytesKept)));
  const char* same =
      !text.empty() && text.size() < bytes.size() ? find_text(bytes, text.size() + 1, new_literals) : nullptr;
  return reinterpret_cast<Address>(same != nullptr ? same : keep(text));
}

}  // namespace bulkhead
