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
    {"/lib32", Area::kSystemLibraries},
    {"/lib64", Area::kSystemLibraries},
    {"/usr/lib", Area::kSystemLibraries},
    {"/usr/lib32", Area::kSystemLibraries},
    {"/usr/lib64", Area::kSystemLibraries},
    {"/usr/local/lib", Area::kSystemLibraries},
    {"/etc/ld.so.cache", Area::kSystemData},
    {"/etc/localtime", Area::kSystemData},
    {"/usr/share/zoneinfo", Area::kSystemData},
    {"/proc/self", Area::kOwnProcess},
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
    {"/dev", Area::kKernel},
    {"/proc", Area::kKernel},
    {"/sys", Area::kKernel},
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

bool is_the_kernels(PathView parts) {
  return !parts.empty() && std::ranges::any_of(kSystemRoots, [&](const auto& root) {
    return root.second == Area::kKernel && equal_ignoring_case(root.first.substr(1), parts.front());
  });
}

}  // namespace

std::string Place::name() const {
  if (!is_game(area)) return path;
  return (area == Area::kBaseGame ? std::string(kBaseGame) + "/" : "") + to_lower(join_path(parts));
}

std::optional<fs::path> real_folder(const FolderGrant& grant) {
  std::error_code error;
  const PathParts spelt = parts_of(grant.path);
  fs::path real = fs::weakly_canonical("/" + join_path(spelt), error);
  if (error || !grant.path.is_absolute() || is_the_kernels(spelt) || is_the_kernels(parts_of(real)))
    return std::nullopt;
  return real;
}

PathMap::PathMap(const GameFolders& folders, std::string_view library_folder, const fs::path& library_path,
                 std::span<const FolderGrant> grants)
    : basedir_(parts_of(folders.basedir)),
      library_folder_(split_path(library_folder)),
      origin_(parts_of(library_path.parent_path())) {
  add_game(folders, folders.game, Area::kGame);
  if (!folders.is_base_game()) add_game(folders, kBaseGame, Area::kBaseGame);
  roots_.push_back({basedir_, Area::kGame});
  add_grants(grants);
  for (const auto& [path, area] : kSystemRoots) {
    PathParts parts = split_path(path);
    if (area != Area::kProbed || is_the_kernels(parts) || !is_granted(parts))
      roots_.push_back({std::move(parts), area});
  }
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

// Of two roots for one folder the first counts, so those for writing come first.
void PathMap::add_grants(std::span<const FolderGrant> grants) {
  for (const bool writable : {true, false}) {
    for (std::size_t i = 0; i < grants.size(); ++i) {
      const auto real = grants[i].writable == writable ? real_folder(grants[i]) : std::nullopt;
      if (!real) continue;
      roots_.push_back({parts_of(grants[i].path), Area::kGranted, i});
      roots_.push_back({parts_of(*real), Area::kGranted, i});
    }
  }
}

bool PathMap::is_granted(PathView parts) const {
  return std::ranges::any_of(roots_, [&](const Root& root) {
    return root.area == Area::kGranted && begins_with(parts, root.parts);
  });
}

bool PathMap::is_above(PathView parts, const Root* within) const {
  if (parts.size() == basedir_.size() && begins_with(parts, basedir_)) return false;
  if (within != nullptr && within->area == Area::kGranted) return false;
  return std::ranges::any_of(roots_, [&](const Root& root) {
    const bool counts = is_game(root.area) || (root.area == Area::kGranted && within == nullptr);
    return counts && root.parts.size() > parts.size() && begins_with(root.parts, parts);
  });
}

Place PathMap::locate(std::string_view from, std::string_view path) const {
  const bool absolute = path.starts_with('/') || path.starts_with('\\');
  PathParts parts = split_path(absolute ? std::string(path) : std::string(from).append("/").append(path));
  if (begins_with(parts, library_folder_)) {
    if (parts.size() == library_folder_.size() + 1 && parse_number<int>(parts.back()))
      return {Area::kOwnLibrary, {}, "/" + join_path(parts)};
    parts.erase(parts.begin(), parts.begin() + std::ssize(library_folder_));
    parts.insert(parts.begin(), origin_.begin(), origin_.end());
  }
  parts = without_dots(std::move(parts));

  Place place{Area::kOutside, {}, "/" + join_path(parts)};
  const auto root = std::ranges::find_if(roots_, [&](const Root& r) { return begins_with(parts, r.parts); });
  if (is_above(parts, root != roots_.end() ? &*root : nullptr)) {
    place.area = Area::kAbove;
  } else if (root != roots_.end()) {
    auto rest = parts.begin() + std::ssize(root->parts);
    // The real path of a file that the mod wrote leads to that file.
    while (root->area == Area::kGame && rest != parts.end() && equal_ignoring_case(*rest, kModDataName))
      ++rest;
    place.area = root->area;
    place.grant = root->grant;
    place.parts.assign(rest, parts.end());
    // System paths reach the kernel, so only the spelling that was vetted counts.
    if (!is_game(root->area) && root->area != Area::kGranted &&
        !std::equal(root->parts.begin(), root->parts.end(), parts.begin()))
      place.area = Area::kOutside;
  }
  return place;
}

}  // namespace bulkhead
