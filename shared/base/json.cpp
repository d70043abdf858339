#include "shared/base/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "shared/base/text.h"

namespace bulkhead {

// printable() leaves no control character but these two.
std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : printable(text)) {
    if (c == '"' || c == '\\' || c == '\n' || c == '\t') quoted += '\\';
    quoted += c == '\n' ? 'n' : c == '\t' ? 't' : c;
  }
  return quoted + '"';
}

std::string json_array(const std::vector<std::string>& values) {
  return fmt::format("[{}]", fmt::join(values, ","));
}

std::string json_object(const JsonMembers& members) {
  std::string text;
  for (const auto& [name, value] : members)
    text += fmt::format("{}{}:{}", text.empty() ? "" : ",", json_string(name), value);
  return "{" + text + "}";
}

}  // namespace bulkhead
