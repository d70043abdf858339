// Writes JSON. Each function returns a value, and the last two take values.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bulkhead {

using JsonMembers = std::vector<std::pair<std::string_view, std::string>>;

// Valid UTF-8, whatever the bytes.
std::string json_string(std::string_view text);
std::string json_array(const std::vector<std::string>& values);
std::string json_object(const JsonMembers& members);

}  // namespace bulkhead
