#include "host/supervisor/confine/merged_folder.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <set>
#include <system_error>
#include <utility>

#include "host/core/files/game_folders.h"
#include "host/supervisor/confine/tally.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

bool is_mod_data(PathView name) { return !name.empty() && equal_ignoring_case(name.front(), kModDataName); }

// A second name for a file that the mod can change may stand anywhere on the disk.
bool is_plain(const DiskEntry& entry, bool own) {
  return entry.is_folder() || (entry.is_file() && (!own || entry.status.st_nlink == 1));
}

// A folder can exist in several spellings at once.
std::vector<fs::path> folders_named(const fs::path& layer, PathView name) {
  std::vector<fs::path> folders;
  find_ignoring_case(layer, name, Links::kStop, [&](const DiskEntry& entry) {
    if (entry.is_folder()) folders.push_back(entry.path);
    return false;
  });
  return folders;
}

}  // namespace

MergedFolder::MergedFolder(Layers layers, HiddenTest is_hidden, Denials& denials)
    : own_(layers.own),
      own_prefix_(std::move(layers.own_prefix)),
      is_granted_(layers.is_granted),
      is_hidden_(std::move(is_hidden)),
      denials_(denials) {
  // The admin may have made a game's folder a link; below it, links are the package's.
  for (const fs::path& folder : layers.installed) {
    std::error_code error;
    fs::path real = fs::weakly_canonical(folder, error);
    if (!error) installed_.push_back(std::move(real));
  }
}

PathParts MergedFolder::in_own(PathView name) const {
  PathParts parts = own_prefix_;
  parts.insert(parts.end(), name.begin(), name.end());
  return parts;
}

bool MergedFolder::is_private(const DiskEntry& entry, bool own) const {
  return entry.is_file() && (!own || is_granted_) && is_hidden_ && is_hidden_(entry.path);
}

std::optional<MergedFolder::Entry> MergedFolder::find_in(const fs::path& layer, PathView name,
                                                         bool own) const {
  auto found = find_ignoring_case(layer, name, Links::kStop, [&](const DiskEntry& entry) {
    if (!is_plain(entry, own)) {
      denials_.note("use " + entry.path.string(), "it is a link or a special file; put a copy in its place");
    } else if (is_private(entry, own)) {
      denials_.note("read " + entry.path.string(), "it sets a password or is the server's log");
    } else {
      return true;
    }
    return false;
  });
  if (!found) return std::nullopt;
  return Entry{std::move(*found), own};
}

std::optional<MergedFolder::Entry> MergedFolder::find(PathView name) const {
  if (!is_granted_ && is_mod_data(name)) return std::nullopt;
  if (auto found = is_writable() ? find_in(own_->path(), in_own(name), true) : std::nullopt) return found;
  for (const fs::path& layer : installed_) {
    if (auto found = find_in(layer, name, false)) return found;
  }
  if (!name.empty()) return std::nullopt;
  Entry top{};
  top.status.st_mode = S_IFDIR | 0755;
  return top;
}

std::vector<DiskEntry> MergedFolder::list(PathView name) const {
  std::vector<DiskEntry> entries;
  std::set<std::string> taken;
  std::size_t text = 0;
  if (name.empty() && !is_granted_) taken.emplace(kModDataName);
  const auto add = [&](const fs::path& folder, bool own) {
    for (const std::string& child : names_in(folder)) {
      if (entries.size() == kMaxListed || text + child.size() > kMaxListedText) {
        return denials_.note(
            "list all of " + folder.string(),
            fmt::format("the limit is {} names, of {} MiB in all", kMaxListed, kMaxListedText >> 20));
      }
      DiskEntry entry{folder / child, {}};
      std::string key = to_lower(child);
      if (taken.contains(key) || lstat(entry.path.c_str(), &entry.status) != 0) continue;
      if (!is_plain(entry, own) || is_private(entry, own)) continue;
      text += child.size();
      taken.insert(std::move(key));
      entries.push_back(std::move(entry));
    }
  };
  if (is_writable()) {
    for (const fs::path& folder : folders_named(own_->path(), in_own(name))) add(folder, true);
  }
  for (const fs::path& layer : installed_) {
    for (const fs::path& folder : folders_named(layer, name)) add(folder, false);
  }
  return entries;
}

int MergedFolder::check_parent(PathView name) const {
  const auto parent = find(name.first(name.size() - 1));
  return !parent ? ENOENT : parent->is_folder() ? 0 : ENOTDIR;
}

Opened MergedFolder::open(PathView name, const std::optional<Entry>& found, int flags) {
  const int mode = flags & (O_ACCMODE | O_APPEND | O_TRUNC | O_SYNC);
  if (!found) {
    const int error = (flags & O_CREAT) == 0 ? ENOENT : check_parent(name);
    return error != 0 ? Opened::failed(error) : own_->create(in_own(name), mode);
  }
  if (!changes_content(flags)) return only_regular(open_without_links(found->path, mode));
  if (found->own) return own_->open_to_change(found->path, mode);
  if ((flags & O_TRUNC) != 0) return own_->create(in_own(name), mode);
  if (found->status.st_size > OwnFolder::kMaxCopied) {
    denials_.note("change " + found->path.string(),
                  fmt::format("it is too large to copy while the game runs; move it to {}",
                              (own_->path() / join_path(in_own(name))).string()));
    return Opened::failed(EFBIG);
  }
  return own_->create_copy(in_own(name), found->path, mode);
}

Opened MergedFolder::open_nameless(int flags) {
  return own_->create_nameless(flags & (O_ACCMODE | O_APPEND));
}

int MergedFolder::make_folder(PathView name) {
  if (find(name)) return EEXIST;
  if (const int error = check_parent(name)) return error;
  return own_->make_folder(in_own(name));
}

int MergedFolder::check_removable(PathView name, const std::optional<Entry>& found) const {
  if (!found) return ENOENT;
  if (name.empty()) return EBUSY;
  if (found->own) return 0;
  denials_.note("delete or rename " + found->path.string(),
                fmt::format("it is installed; move it to {} to make it the mod's own",
                            (own_->path() / join_path(in_own(name))).string()));
  return EACCES;
}

int MergedFolder::remove(PathView name, bool folder) {
  const auto found = find(name);
  if (const int error = check_removable(name, found)) return error;
  if (folder != found->is_folder()) return folder ? ENOTDIR : EISDIR;
  return own_->remove(found->path, folder);
}

// What is in a moved folder must stay within reach of the quota's count. In a granted folder it might also
// be a file that is private by its path.
int MergedFolder::check_folder_move(const Entry& folder, PathView from, PathView to) const {
  if (is_granted_) return EXDEV;
  return to.size() > from.size() && to.size() + tally_folder(folder.path).depth > kMaxDepth ? ENAMETOOLONG
                                                                                            : 0;
}

int MergedFolder::rename(PathView from, PathView to, bool may_replace) {
  const auto source = find(from);
  if (const int error = check_removable(from, source)) return error;
  if (to.empty()) return EBUSY;
  if (const int error = check_parent(to)) return error;
  if (const int error = source->is_folder() ? check_folder_move(*source, from, to) : 0) return error;
  const auto target = find(to);
  if (!target || target->path == source->path) return own_->rename(source->path, in_own(to), false);
  if (!may_replace) return EEXIST;
  if (source->is_folder() != target->is_folder()) return target->is_folder() ? EISDIR : ENOTDIR;
  if (target->is_folder() && !list(to).empty()) return ENOTEMPTY;
  // The name keeps the spelling that it has, or there would be two files of one name.
  PathParts spelt = in_own(to);
  spelt.back() = target->path.filename();
  return own_->rename(source->path, spelt, target->own);
}

}  // namespace bulkhead
