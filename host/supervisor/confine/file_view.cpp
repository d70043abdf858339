#include "host/supervisor/confine/file_view.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <optional>
#include <string>
#include <utility>

#include "host/supervisor/confine/listing.h"

namespace bulkhead {
namespace {

// The folders of libraries hold much else, some of it private.
bool names_library(const Place& place) {
  if (place.parts.empty()) return false;
  const std::string_view name = place.parts.back();
  return name.ends_with(".so") || name.find(".so.") != std::string_view::npos;
}

// A host that runs as root could open more.
Opened only_public(Opened opened) {
  struct stat status {};
  if (opened && (fstat(opened.fd, &status) != 0 || (status.st_mode & S_IROTH) == 0))
    return Opened::failed(EACCES);
  return opened;
}

// The admin may paste the advice into the console, and the mod chose the path.
bool is_safe_to_advise(std::string_view path) {
  constexpr std::size_t kMaxLength = 200;
  return path.size() > 1 && path.size() <= kMaxLength && std::ranges::all_of(path, [](unsigned char c) {
           return std::isalnum(c) != 0 ||
                  std::string_view("/._-+@").find(static_cast<char>(c)) != std::string_view::npos;
         });
}

// Why `place` is refused, and which grant of a folder would allow it.
std::string reason_to_refuse(const Place& place, std::string_view access, bool is_folder = false) {
  std::string reason = place.area == Area::kGranted ? "that folder is granted only for reading"
                                                    : "it is outside the game's folders";
  const std::string folder = is_folder ? place.path : place.path.substr(0, place.path.rfind('/'));
  if (is_safe_to_advise(folder) && real_folder({folder, false})) {
    reason += fmt::format("; to allow it, add {}:{} to sv_game_allow", access, folder);
  }
  return reason;
}

std::vector<std::filesystem::path> layers_beneath(const OwnPlace& own, const GameFolders& folders) {
  std::vector<std::filesystem::path> layers = folders.installed(folders.game);
  std::error_code missing;
  if (own.shows_mod_data && is_directory(symlink_status(folders.mod_data(), missing)))
    layers.insert(layers.begin(), folders.mod_data());
  return layers;
}

int status_of(const std::optional<MergedFolder::Entry>& found, struct stat& status) {
  if (found) status = found->status;
  return found ? 0 : ENOENT;
}

}  // namespace

// A mod's writes to baseq2 stay in its own folder too. Refusing them would crash q2jump, which puts a skin
// there and does not check.
FileView::FileView(const GameFolders& folders, const OwnPlace& own, std::span<const FolderGrant> grants,
                   LibraryCopies& libraries, std::filesystem::path program, const HiddenTest& is_hidden,
                   AssetReader assets, DiskQuota& quota, FileHistory& history, Denials& denials)
    : assets_(std::move(assets)),
      own_{OwnFolder(own.folder.empty() ? folders.mod_data() : own.folder, quota, history, denials)},
      game_({layers_beneath(own, folders), &own_.front(), {}}, is_hidden, denials),
      base_game_({folders.installed(kBaseGame), &own_.front(), {std::string(kBaseGame)}}, is_hidden, denials),
      libraries_(libraries),
      program_(std::move(program)),
      denials_(denials) {
  for (const FolderGrant& grant : grants) {
    MergedFolder::Layers layers;
    layers.is_granted = true;
    const auto real = real_folder(grant);
    if (!real) {
      denials_.note("use " + grant.path.string(),
                    "a granted folder needs a full path outside /proc, /sys and /dev");
    } else if (grant.writable && grant.stand_in.empty()) {
      layers.own = &own_.emplace_back(*real, quota, history, denials);
    } else {
      layers.installed = {*real};
      std::error_code missing;  // A grant may name a single file, for which no folder can stand in.
      if (grant.writable && !std::filesystem::is_regular_file(*real, missing))
        layers.own = &own_.emplace_back(grant.stand_in, quota, history, denials);
    }
    granted_.emplace_back(std::move(layers), is_hidden, denials);
  }
}

MergedFolder* FileView::folder_of(const Place& place) {
  if (assets_) return nullptr;
  if (place.area == Area::kGame) return &game_;
  if (place.area == Area::kGranted) return &granted_.at(place.grant);
  return place.area == Area::kBaseGame ? &base_game_ : nullptr;
}

MergedFolder* FileView::writable_folder_of(const Place& place) {
  MergedFolder* folder = folder_of(place);
  return folder != nullptr && folder->is_writable() ? folder : nullptr;
}

std::string FileView::reason_for(const Place& place, std::string_view access, bool is_folder) const {
  return assets_ ? "it can only read the game's assets" : reason_to_refuse(place, access, is_folder);
}

Opened FileView::open_asset(const Place& place) {
  constexpr std::size_t kMostBytes = 256 << 20;
  if (asset_bytes_ > kMostBytes) {
    denials_.note("read more assets", fmt::format("it has read {} MiB", kMostBytes >> 20));
    return Opened::failed(ENOMEM);
  }
  const std::optional<Bytes> content = assets_(join_path(place.parts));
  asset_bytes_ += content ? content->size() : 0;
  return content ? sealed_file("asset", *content) : Opened::failed(ENOENT);
}

int FileView::refuse_change(std::string_view verb, const Place& place) {
  denials_.note(fmt::format("{} {}", verb, place.path), reason_for(place, "write"));
  return EACCES;
}

Opened FileView::open(const Place& place, int flags) {
  if ((flags & O_ACCMODE) == O_ACCMODE) return Opened::failed(EINVAL);
  // tmpfile() asks for one in /tmp. Having no name, it may as well be in the mod's own folder.
  if ((flags & O_TMPFILE) == O_TMPFILE)
    return assets_ ? Opened::failed(refuse_change("write", place)) : game_.open_nameless(flags);
  if (place.area == Area::kNullDevice && place.parts.empty()) return open_now("/dev/null", flags & O_ACCMODE);
  if ((changes_content(flags) || (flags & O_CREAT) != 0) && writable_folder_of(place) == nullptr) {
    return Opened::failed(refuse_change("write", place));
  }
  if (std::optional<Opened> copy = changes_content(flags) ? std::nullopt : libraries_.open(place))
    return std::move(*copy);
  if (is_asset(place)) return open_asset(place);
  MergedFolder* folder = folder_of(place);
  return folder != nullptr ? open_merged(*folder, place, flags) : open_outside(place, flags);
}

Opened FileView::copy_library(const Place& place) {
  MergedFolder* folder = folder_of(place);
  if (folder == nullptr && place.area != Area::kOwnLibrary) return Opened::failed(ENOENT);
  const auto found = folder != nullptr ? folder->find(place.parts) : std::nullopt;
  // What the mod has written itself is no part of a build.
  const bool is_installed = found && found->is_file() && !found->own;
  return libraries_.draft(place,
                          is_installed ? folder->open(place.parts, found, O_RDONLY) : Opened::failed(ENOENT),
                          is_installed ? found->path : "");
}

Opened FileView::open_merged(MergedFolder& folder, const Place& place, int flags) {
  const auto found = folder.find(place.parts);
  if (found && (flags & O_CREAT) != 0 && (flags & O_EXCL) != 0) return Opened::failed(EEXIST);
  if (found && found->is_folder()) {
    if (changes_content(flags) || (flags & O_CREAT) != 0) return Opened::failed(EISDIR);
    return Listing::make(place.path, folder.list(place.parts));
  }
  if ((flags & O_DIRECTORY) != 0) return Opened::failed(found ? ENOTDIR : ENOENT);
  return folder.open(place.parts, found, flags);
}

Opened FileView::open_outside(const Place& place, int flags) {
  switch (place.area) {
    case Area::kOwnLibrary:
      return Opened::failed(ENOENT);
    case Area::kSystemLibraries:
      if (!names_library(place)) return Opened::failed(ENOENT);
      [[fallthrough]];
    case Area::kSystemData:
      return only_public(only_regular(open_now(place.path, O_RDONLY)));
    case Area::kRandomDevice:
      return place.parts.empty() ? open_now("/dev/urandom", O_RDONLY) : Opened::failed(ENOTDIR);
    case Area::kProbed:
      return Opened::failed(ENOENT);
    case Area::kOwnProcess:
      // A sanitizer names no function in any file unless it can read the program. It does without the maps.
      if (!program_.empty() && place.parts == PathParts{"exe"}) return open_now(program_, O_RDONLY);
      if (!program_.empty() && place.parts == PathParts{"maps"}) return Opened::failed(ENOENT);
      [[fallthrough]];
    default:
      denials_.note("read " + place.path, reason_for(place, "read", (flags & O_DIRECTORY) != 0));
      return Opened::failed(place.area == Area::kAbove ? EACCES : ENOENT);
  }
}

int FileView::stat(const Place& place, struct stat& status) {
  if (const MergedFolder* folder = folder_of(place)) return status_of(folder->find(place.parts), status);
  if (is_asset(place)) {
    const Opened copy = open_asset(place);
    return copy && fstat(copy.fd, &status) == 0 ? 0 : ENOENT;
  }
  switch (place.area) {
    case Area::kAbove:
      status = {};
      status.st_mode = S_IFDIR | 0111;
      status.st_nlink = 2;
      return 0;
    case Area::kOwnLibrary: {
      const std::optional<Opened> copy = libraries_.open(place);
      return copy && *copy && fstat(copy->fd, &status) == 0 ? 0 : ENOENT;
    }
    case Area::kSystemLibraries:
      // The loader searches only the folders that it sees.
      return ::stat(place.path.c_str(), &status) == 0 && (S_ISDIR(status.st_mode) || names_library(place))
                 ? 0
                 : ENOENT;
    case Area::kSystemData:
    case Area::kNullDevice:
    case Area::kRandomDevice:
      return ::stat(place.path.c_str(), &status) == 0 ? 0 : errno;
    case Area::kOutside:  // A mod that looks before it opens needs the same grant.
      denials_.note("read " + place.path, reason_for(place, "read"));
      return ENOENT;
    default:
      return ENOENT;
  }
}

int FileView::access(const Place& place, int mode) {
  struct stat status {};
  if (const int error = stat(place, status)) return error;
  const bool writable = writable_folder_of(place) != nullptr || place.area == Area::kNullDevice;
  return (mode & W_OK) != 0 && !writable ? EACCES : 0;
}

int FileView::make_folder(const Place& place) {
  if (MergedFolder* folder = writable_folder_of(place)) return folder->make_folder(place.parts);
  // Mods make each folder along an absolute path, and stop at any other error.
  return place.area != Area::kOutside && access(place, F_OK) == 0 ? EEXIST
                                                                  : refuse_change("make the folder", place);
}

int FileView::remove(const Place& place, bool folder) {
  MergedFolder* parent = writable_folder_of(place);
  return parent != nullptr ? parent->remove(place.parts, folder) : refuse_change("delete", place);
}

int FileView::rename(const Place& from, const Place& to, bool may_replace) {
  MergedFolder* folder = writable_folder_of(from);
  if (folder == nullptr) return refuse_change("rename", from);
  if (writable_folder_of(to) == nullptr) return refuse_change("write", to);
  return folder == folder_of(to) ? folder->rename(from.parts, to.parts, may_replace) : EXDEV;
}

}  // namespace bulkhead
