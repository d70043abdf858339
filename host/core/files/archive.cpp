#include "host/core/files/archive.h"

#include <utility>

#include "host/core/files/disk.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

std::string key_of(std::string_view name) { return to_lower(join_path(split_path(name))); }

}  // namespace

Archive::Archive(std::filesystem::path path) : path_(std::move(path)) {}

const Archive::Entry* Archive::find(std::string_view name) const {
  const auto found = entries_.find(key_of(name));
  return found == entries_.end() ? nullptr : &found->second;
}

std::vector<std::string_view> Archive::names() const {
  std::vector<std::string_view> names;
  names.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) names.emplace_back(name);
  return names;
}

void Archive::add(std::string_view name, Entry entry) { entries_.try_emplace(key_of(name), entry); }

}  // namespace bulkhead
