#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace bulkhead::testing {

inline std::string word(std::size_t value) {
  const auto bits = static_cast<std::uint32_t>(value);
  return {reinterpret_cast<const char*>(&bits), sizeof bits};
}

inline std::string padded(std::string text, std::size_t size) {
  text.resize(size);
  return text;
}

inline std::string pak(const std::map<std::string, std::string>& files) {
  constexpr std::size_t kHeader = 12;
  std::string body, table;
  for (const auto& [name, content] : files) {
    table += padded(name, 56) + word(kHeader + body.size()) + word(content.size());
    body += content;
  }
  return "PACK" + word(kHeader + body.size()) + word(table.size()) + body + table;
}

}  // namespace bulkhead::testing
