#include "host/supervisor/confine/file_view.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <string>

#include "host/supervisor/confine/listing.h"

namespace bulkhead {
namespace {

// The folders of libraries hold much else, some of it private.
bool names_library(const Place& place) {
  if (place.parts.empty()) return false;
  const std::string_view name = place.parts.back();
  return name.ends_with(".so") || name.find(".so.") != std::string_view::npos;
}

int status_of(const std::optional<MergedFolder::Entry>& found, struct stat& status) {
  if (found) status = found->status;
  return found ? 0 : ENOENT;
}

}  // namespace

// A mod's writes to baseq2 stay in its own folder too. Refusing them would crash q2jump, which puts a skin
// there and does not check.
FileView::FileView(const GameFolders& folders, OwnFolder& own, int library, const HiddenTest& is_hidden,
                   Denials& denials)
    : game_(folders.installed(folders.game), own, {}, is_hidden, denials),
      base_game_(folders.installed(kBaseGame), own, {std::string(kBaseGame)}, is_hidden, denials),
      library_(library),
      denials_(denials) {}

MergedFolder* FileView::folder_of(const Place& place) {
  if (place.area == Area::kGame) return &game_;
  return place.area == Area::kBaseGame ? &base_game_ : nullptr;
}

int FileView::refuse_change(std::string_view verb, const Place& place) {
  denials_.note(fmt::format("{} {}", verb, place.path), "it is outside the game's folders");
  return EACCES;
}

Opened FileView::open(const Place& place, int flags) {
  if ((flags & O_ACCMODE) == O_ACCMODE) return Opened::failed(EINVAL);
  // tmpfile() asks for one in /tmp. Having no name, it may as well be in the mod's own folder.
  if ((flags & O_TMPFILE) == O_TMPFILE) return game_.open_nameless(flags);
  if (MergedFolder* folder = folder_of(place)) return open_merged(*folder, place, flags);
  if (place.area == Area::kNullDevice && place.parts.empty()) return open_now("/dev/null", flags & O_ACCMODE);
  if (changes_content(flags) || (flags & O_CREAT) != 0) return Opened::failed(refuse_change("write", place));
  return open_outside(place);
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

Opened FileView::open_outside(const Place& place) {
  switch (place.area) {
    case Area::kOwnLibrary:
      return reopen(library_);
    case Area::kSystemLibraries:
      if (!names_library(place)) return Opened::failed(ENOENT);
      [[fallthrough]];
    case Area::kSystemData:
      return only_regular(open_now(place.path, O_RDONLY));
    case Area::kRandomDevice:
      return place.parts.empty() ? open_now("/dev/urandom", O_RDONLY) : Opened::failed(ENOTDIR);
    case Area::kProbed:
      return Opened::failed(ENOENT);
    default:
      denials_.note("read " + place.path, "it is outside the game's folders");
      return Opened::failed(place.area == Area::kAbove ? EACCES : ENOENT);
  }
}

int FileView::stat(const Place& place, struct stat& status) {
  if (const MergedFolder* folder = folder_of(place)) return status_of(folder->find(place.parts), status);
  switch (place.area) {
    case Area::kAbove:
      status = {};
      status.st_mode = S_IFDIR | 0111;
      status.st_nlink = 2;
      return 0;
    case Area::kOwnLibrary:
      return fstat(library_, &status) == 0 ? 0 : errno;
    case Area::kSystemLibraries:
      // The loader searches only the folders that it sees.
      return ::stat(place.path.c_str(), &status) == 0 && (S_ISDIR(status.st_mode) || names_library(place))
                 ? 0
                 : ENOENT;
    case Area::kSystemData:
    case Area::kNullDevice:
    case Area::kRandomDevice:
      return ::stat(place.path.c_str(), &status) == 0 ? 0 : errno;
    default:
      return ENOENT;
  }
}

int FileView::access(const Place& place, int mode) {
  struct stat status {};
  if (const int error = stat(place, status)) return error;
  const bool writable = folder_of(place) != nullptr || place.area == Area::kNullDevice;
  return (mode & W_OK) != 0 && !writable ? EACCES : 0;
}

int FileView::make_folder(const Place& place) {
  if (MergedFolder* folder = folder_of(place)) return folder->make_folder(place.parts);
  // Mods make each folder along an absolute path, and stop at any other error.
  return access(place, F_OK) == 0 ? EEXIST : refuse_change("make the folder", place);
}

int FileView::remove(const Place& place, bool folder) {
  MergedFolder* parent = folder_of(place);
  return parent != nullptr ? parent->remove(place.parts, folder) : refuse_change("delete", place);
}

int FileView::rename(const Place& from, const Place& to, bool may_replace) {
  MergedFolder* folder = folder_of(from);
  if (folder == nullptr) return refuse_change("rename", from);
  if (folder_of(to) == nullptr) return refuse_change("write", to);
  return folder == folder_of(to) ? folder->rename(from.parts, to.parts, may_replace) : EXDEV;
}

}  // namespace bulkhead
