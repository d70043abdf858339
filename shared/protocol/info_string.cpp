#include "shared/protocol/info_string.h"

#include <algorithm>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

// Mods strip the top bit when they copy a value, which would turn a coloured separator into a real one.
bool is_unsafe(unsigned char c) {
  const bool coloured_separator = c == ('\\' | 0x80) || c == ('"' | 0x80) || c == (';' | 0x80);
  return c < ' ' || c == 0x7f || c == 0xff || coloured_separator;
}

}  // namespace

InfoPairs info_pairs(std::string_view info) {
  InfoPairs pairs;
  if (info.starts_with('\\')) info.remove_prefix(1);
  for (std::size_t split = info.find('\\'); split != info.npos; split = info.find('\\')) {
    const std::size_t end = std::min(info.find('\\', split + 1), info.size());
    pairs.emplace_back(info.substr(0, split), info.substr(split + 1, end - split - 1));
    info.remove_prefix(std::min(end + 1, info.size()));
  }
  return pairs;
}

std::string_view info_value(std::string_view info, std::string_view key) {
  for (const auto& [each, value] : info_pairs(info)) {
    if (each == key) return value;
  }
  return {};
}

std::string without_info_key(std::string_view info, std::string_view key) {
  std::string rest;
  for (const auto& [each, value] : info_pairs(info)) {
    if (each != key) rest += fmt::format("\\{}\\{}", each, value);
  }
  return rest;
}

Result<std::string> clean_userinfo(std::string_view sent, std::string_view address) {
  std::string info(sent);
  std::erase_if(info, is_unsafe);
  if (!info.starts_with('\\') || std::ranges::count(info, '\\') % 2 != 0) {
    return fail("Your userinfo is malformed.");
  }
  if (info.find_first_of("\";") != info.npos) return fail("Your userinfo holds a quote or a semicolon.");

  std::string clean;
  for (const auto& [key, value] : info_pairs(info)) {
    if (key.size() >= kMaxInfoField || value.size() >= kMaxInfoField) {
      return fail("Your userinfo's \"{:.20}\" is longer than {} bytes.", printable(key), kMaxInfoField - 1);
    }
    if (!equal_ignoring_case(key, "ip")) clean += fmt::format("\\{}\\{}", key, value);
  }
  clean += fmt::format("\\ip\\{}", address);
  if (clean.size() >= kMaxInfoString) return fail("Your userinfo is too long.");
  return clean;
}

}  // namespace bulkhead
