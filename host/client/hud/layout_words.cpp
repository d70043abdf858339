#include "host/client/hud/layout_words.h"

#include <algorithm>

namespace bulkhead {
namespace {

constexpr int kLargestNumber = 99'999'999;

bool is_blank(char letter) { return static_cast<signed char>(letter) <= ' '; }

}  // namespace

std::string_view LayoutWords::next() {
  skip_blanks();
  const bool quoted = rest_.starts_with('"');
  if (quoted) rest_.remove_prefix(1);
  const std::string_view word(rest_.begin(),
                              quoted ? std::ranges::find(rest_, '"') : std::ranges::find_if(rest_, is_blank));
  rest_.remove_prefix(std::min(word.size() + 1, rest_.size()));
  return word;
}

int LayoutWords::next_number() {
  std::string_view word = next();
  const bool negative = word.starts_with('-');
  if (negative || word.starts_with('+')) word.remove_prefix(1);
  int value = 0;
  for (const char digit : word) {
    if (digit < '0' || digit > '9') break;
    value = std::min(value * 10 + (digit - '0'), kLargestNumber);
  }
  return negative ? -value : value;
}

void LayoutWords::skip_blanks() {
  while (!rest_.empty()) {
    if (rest_.starts_with("//")) {
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    } else if (is_blank(rest_.front())) {
      rest_.remove_prefix(1);
    } else {
      return;
    }
  }
}

}  // namespace bulkhead
