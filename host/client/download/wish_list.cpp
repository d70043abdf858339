#include "host/client/download/wish_list.h"

#include <algorithm>
#include <utility>

#include "host/client/download/allowed_files.h"
#include "host/client/files/game_files.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

using Kind = Need::Kind;

constexpr std::size_t kMaxNeedsOfLevel = 16384;
// A frame's share of the work, in files looked for, and what it counts to read one.
constexpr int kShare = 256, kReadingCost = 8;

}  // namespace

void WishList::begin_level(const Configstrings& level) {
  clear();
  level_ = level;
  add(needs_of_level(level));
}

void WishList::clear() {
  unexamined_.clear();
  named_.clear();
}

// A server that changes its game has other files.
std::string WishList::key_of(const Need& need) const {
  return to_lower(files_.folders().game + '/' + need.name);
}

void WishList::add(std::vector<Need> needs) {
  if (!settings_.anything.is_on()) return;
  for (Need& need : needs) {
    if (need.kind == Kind::kArchive) {
      if (!is_allowed_archive_name(need.name)) continue;
    } else if (Result<std::string> name = listed_asset(need.name)) {
      need.name = std::move(*name);
    } else {
      continue;
    }
    if (named_.size() < kMaxNeedsOfLevel && named_.insert(key_of(need)).second)
      unexamined_.push_back(std::move(need));
  }
}

void WishList::settle(Need need) {
  settled_.insert(key_of(need));
  look_again(std::move(need));
}

bool WishList::is_there(const Need& need) const {
  if (need.kind == Kind::kArchive) {
    const Result<FoundFile> file = files_.search_path().find(need.name, SearchPath::ModData::kNever);
    return file && file->in_mod_folder;
  }
  const auto has = [&](const std::string& name) { return files_.has_own(name); };
  return has(need.name) || has(need.otherwise) || std::ranges::any_of(replacements_for(need.name), has);
}

bool WishList::look_into(const Need& need) {
  if (need.kind == Kind::kPlayer) add(weapons_beside(need.name, level_));
  if (need.kind != Kind::kMap && need.kind != Kind::kModel) return false;
  if (const Result<Bytes> content = files_.read(need.name)) add(needs_named_in(need.kind, *content));
  return true;
}

std::vector<Need> WishList::examine_some() {
  std::vector<Need> missing;
  for (int spent = 0; spent < kShare && !empty(); ++spent) {
    Need need = std::move(unexamined_.front());
    unexamined_.pop_front();
    if (is_there(need)) {
      if (look_into(need)) spent += kReadingCost;
    } else if (settled_.contains(key_of(need))) {
      if (!need.otherwise.empty()) add({{need.otherwise}});
    } else if (need.kind == Kind::kArchive || allowed_asset(need.name, settings_)) {
      missing.push_back(std::move(need));
    }
  }
  return missing;
}

}  // namespace bulkhead
