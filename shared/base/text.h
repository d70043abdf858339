// Quake II's text is bytes, not Unicode, so letter case here is ASCII's and ignores the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace bulkhead {

std::string to_lower(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

// Without the spaces and control characters at either end.
std::string_view trim(std::string_view text);

// Text that is safe for a terminal or a log. UTF-8 stays, Quake II's coloured letters lose their top bit, and
// every control character except newline and tab becomes a dot.
std::string printable(std::string_view text);

// The whole of `text` as a decimal number that fits in T.
template <typename T>
std::optional<T> parse_number(std::string_view text) {
  T value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

}  // namespace bulkhead
