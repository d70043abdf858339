#include "host/supervisor/confine/path_map.h"

#include <algorithm>
#include <functional>
#include <system_error>
#include <utility>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

constexpr std::pair<std::string_view, Area> kSystemRoots[] = {
    {"/lib", Area::kSystemLibraries},
    {"/lib64", Area::kSystemLibraries},
    {"/usr/lib", Area::kSystemLibraries},
    {"/usr/lib64", Area::kSystemLibraries},
    {"/usr/local/lib", Area::kSystemLibraries},
    {"/etc/ld.so.cache", Area::kSystemData},
    {"/etc/localtime", Area::kSystemData},
    {"/usr/share/zoneinfo", Area::kSystemData},
    {"/dev/null", Area::kNullDevice},
    {"/dev/random", Area::kRandomDevice},
    {"/dev/urandom", Area::kRandomDevice},
    {"/etc/gcrypt", Area::kProbed},
    {"/etc/gnutls", Area::kProbed},
    {"/etc/host.conf", Area::kProbed},
    {"/etc/hosts", Area::kProbed},
    {"/etc/ldap", Area::kProbed},
    {"/etc/nsswitch.conf", Area::kProbed},
    {"/etc/resolv.conf", Area::kProbed},
    {"/etc/ssl", Area::kProbed},
    {"/proc/sys", Area::kProbed},
    {"/sys/devices/system/cpu", Area::kProbed},
};

bool is_game(Area area) { return area == Area::kGame || area == Area::kBaseGame; }

bool begins_with(PathView path, PathView start) {
  return path.size() >= start.size() &&
         std::ranges::equal(path.first(start.size()), start, equal_ignoring_case);
}

PathParts without_dots(PathParts parts) {
  PathParts result;
  for (std::string& part : parts) {
    if (part != "..") {
      result.push_back(std::move(part));
    } else if (!result.empty()) {
      result.pop_back();
    }
  }
  return result;
}

PathParts parts_of(const fs::path& path) { return without_dots(split_path(path.native())); }

}  // namespace

PathMap::PathMap(const GameFolders& folders, std::string_view library_name, const fs::path& library_path)
    : basedir_(parts_of(folders.basedir)),
      library_name_(split_path(library_name)),
      origin_(parts_of(library_path.parent_path())) {
  add_game(folders, folders.game, Area::kGame);
  if (!folders.is_base_game()) add_game(folders, kBaseGame, Area::kBaseGame);
  for (const auto& [path, area] : kSystemRoots) roots_.push_back({split_path(path), area});
  roots_.push_back({basedir_, Area::kGame});
  std::ranges::stable_sort(roots_, std::greater{}, [](const Root& root) { return root.parts.size(); });
}

void PathMap::add_game(const GameFolders& folders, std::string_view name, Area area) {
  roots_.push_back({parts_of(folders.homedir / name), area});
  roots_.push_back({parts_of(folders.basedir / name), area});
  for (const fs::path& folder : folders.installed(name)) {
    std::error_code missing;
    const fs::path real = fs::canonical(folder, missing);
    if (!missing) roots_.push_back({parts_of(real), area});
  }
}

bool PathMap::is_above(PathView parts) const {
  if (parts.size() == basedir_.size() && begins_with(parts, basedir_)) return false;
  return std::ranges::any_of(roots_, [&](const Root& root) {
    return is_game(root.area) && root.parts.size() > parts.size() && begins_with(root.parts, parts);
  });
}

Place PathMap::locate(std::string_view from, std::string_view path) const {
  const bool absolute = path.starts_with('/') || path.starts_with('\\');
  PathParts parts = split_path(absolute ? std::string(path) : std::string(from).append("/").append(path));
  if (parts == library_name_) return {Area::kOwnLibrary, {}, "/" + join_path(parts)};
  if (const PathView beside = PathView(library_name_).first(library_name_.size() - 1);
      begins_with(parts, beside)) {
    parts.erase(parts.begin(), parts.begin() + std::ssize(beside));
    parts.insert(parts.begin(), origin_.begin(), origin_.end());
  }
  parts = without_dots(std::move(parts));

  Place place{Area::kOutside, {}, "/" + join_path(parts)};
  const auto root = std::ranges::find_if(roots_, [&](const Root& r) { return begins_with(parts, r.parts); });
  if (is_above(parts)) {
    place.area = Area::kAbove;
  } else if (root != roots_.end()) {
    auto rest = parts.begin() + std::ssize(root->parts);
    // The real path of a file that the mod wrote leads to that file.
    while (root->area == Area::kGame && rest != parts.end() && equal_ignoring_case(*rest, kModDataName))
      ++rest;
    place.area = root->area;
    place.parts.assign(rest, parts.end());
    // System paths reach the kernel, so only the spelling that was vetted counts.
    if (!is_game(root->area) && !std::equal(root->parts.begin(), root->parts.end(), parts.begin()))
      place.area = Area::kOutside;
  }
  return place;
}

}  // namespace bulkhead
