#include "shared/formats/entity_text.h"

#include <algorithm>

namespace bulkhead {
namespace {

// Mods compare signed chars, so to them bytes above 127 are blank too, unless they are quoted.
bool is_blank(char c) { return static_cast<signed char>(c) <= ' '; }

// With its quotes, if it has any. Empty at the end of the text.
std::string_view take_token(std::string_view& text) {
  while (!text.empty() && (is_blank(text.front()) || text.starts_with("//"))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : std::min(text.find('\n'), text.size()));
  }
  const std::size_t length = text.starts_with('"') ? std::min(text.find('"', 1), text.size() - 1) + 1
                                                   : std::ranges::find_if(text, is_blank) - text.begin();
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(length);
  return token;
}

// Mods know a brace by a token's first character, quoted or not.
bool is_brace(std::string_view token, char brace) {
  return token.substr(token.starts_with('"') ? 1 : 0).starts_with(brace);
}

}  // namespace

Status check_entity_text(std::string_view text) {
  std::string_view rest = text;
  const auto line_of = [&](std::string_view token) {
    return std::count(text.data(), token.data(), '\n') + 1;
  };

  std::string_view opener = take_token(rest);
  if (opener.empty()) return fail("it holds no entity");
  for (; !opener.empty(); opener = take_token(rest)) {
    if (!is_brace(opener, '{'))
      return fail("line {}: an entity must start with {{, not {:.40}", line_of(opener), opener);
    for (std::string_view key = take_token(rest); !is_brace(key, '}'); key = take_token(rest)) {
      if (key.empty() || key == "{")
        return fail("line {}: this entity is never closed by }}", line_of(opener));
      const std::string_view value = take_token(rest);
      if (value.empty() || is_brace(value, '}')) {
        return fail("line {}: the key {:.40} has no value, or one that starts with }}", line_of(key), key);
      }
    }
  }
  return kOk;
}

}  // namespace bulkhead
