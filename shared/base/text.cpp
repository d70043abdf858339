#include "shared/base/text.h"

#include <algorithm>
#include <bit>

namespace bulkhead {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

// The bytes of the character that `text` starts with, if that is UTF-8 beyond ASCII and does not steer a
// terminal.
std::size_t utf8_letter_length(std::string_view text) {
  constexpr char32_t kLowest[] = {0, 0, 0xa0, 0x800, 0x10000};  // By length: no controls or overlong forms.
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7f >> length);
  for (const char c : text.substr(1, length - 1)) {
    if ((c & 0xc0) != 0x80) return 0;
    code = code << 6 | (c & 0x3f);
  }
  const bool reorders = (code >= 0x200e && code <= 0x200f) || (code >= 0x2028 && code <= 0x202e) ||
                        (code >= 0x2066 && code <= 0x2069);
  const bool valid = code >= kLowest[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return valid && !reorders ? length : 0;
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string printable(std::string_view text) {
  std::string result(text);
  for (std::size_t i = 0; i < result.size(); i++) {
    char& c = result[i];
    if (const std::size_t length = utf8_letter_length(text.substr(i)); length > 0) {
      i += length - 1;
    } else if (c != '\n' && c != '\t') {
      c = static_cast<char>(c & 0x7f);
      if (c < ' ' || c == 0x7f) c = '.';
    }
  }
  return result;
}

}  // namespace bulkhead
