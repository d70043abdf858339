#include "host/supervisor/confine/own_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

Opened open_parent(const fs::path& path) {
  return open_without_links(path.parent_path(), O_PATH | O_DIRECTORY);
}

int unlink_at(const fs::path& path, int flags) {
  const Opened parent = open_parent(path);
  if (!parent) return parent.error;
  return unlinkat(parent.fd, path.filename().c_str(), flags) == 0 ? 0 : errno;
}

// The last part stays as it is: if a package made moddata a link, nothing is written through it.
fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path parent = fs::weakly_canonical(path.parent_path(), error);
  return error ? path : parent / path.filename();
}

}  // namespace

OwnFolder::OwnFolder(const fs::path& path, DiskQuota& quota, FileHistory& history, Denials& denials)
    : path_(real_path(path)), quota_(quota), history_(history), denials_(denials) {
  quota_.cover(path_);
}

int OwnFolder::make_top() {
  std::error_code error;
  fs::create_directories(path_, error);
  if (!error) return 0;
  denials_.note(
      "write files",
      fmt::format(
          "{} cannot be made ({}); set homedir, or the grant, to a folder that the server can write to",
          path_.string(), error.message()));
  return error.value();
}

int OwnFolder::make_folder_at(const fs::path& real) {
  const Opened parent = open_parent(real);
  if (!parent) return parent.error;
  if (const int error = quota_.admit()) return error;
  if (mkdirat(parent.fd, real.filename().c_str(), 0755) != 0) return errno;
  quota_.count_folders(1);
  return 0;
}

Opened OwnFolder::watched(Opened created) {
  const int error = created ? quota_.watch_new(created.fd) : 0;
  return error != 0 ? Opened::failed(error) : std::move(created);
}

int OwnFolder::watch_doomed(const fs::path& real) {
  const Opened file = only_regular(open_without_links(real, O_RDONLY));
  return file ? quota_.watch_existing(file.fd) : file.error;
}

int OwnFolder::prepare(PathView name, fs::path& real) {
  if (const int error = make_top()) return error;
  real = path_;
  for (std::size_t i = 0; i + 1 < name.size(); ++i) {
    const auto existing = find_ignoring_case(real, name.subspan(i, 1), Links::kStop, &DiskEntry::is_folder);
    real = existing ? existing->path : real / name[i];
    if (const int error = existing ? 0 : make_folder_at(real)) return error;
  }
  real /= name.back();
  return 0;
}

Opened OwnFolder::create(PathView name, int flags) {
  fs::path real;
  if (const int error = prepare(name, real)) return Opened::failed(error);
  if (const int error = quota_.admit()) return Opened::failed(error);
  history_.before_naming(real);
  return watched(open_without_links(real, flags | O_CREAT | O_EXCL));
}

Opened OwnFolder::create_copy(PathView name, const fs::path& original, int flags) {
  const Opened source = only_regular(open_without_links(original, O_RDONLY));
  if (!source) return Opened::failed(source.error);
  fs::path real;
  if (const int error = prepare(name, real)) return Opened::failed(error);
  real.replace_filename(original.filename());
  const off_t size = std::min(lseek(source.fd, 0, SEEK_END), kMaxCopied);
  if (size < 0 || lseek(source.fd, 0, SEEK_SET) != 0) return Opened::failed(errno);
  if (const int error = quota_.admit(size)) return Opened::failed(error);
  history_.before_naming(real);
  const Opened copy = open_without_links(real, O_WRONLY | O_CREAT | O_EXCL);
  if (!copy) return Opened::failed(copy.error);
  if (const int error = copy_content(source.fd, copy.fd, size)) {
    unlink_at(real, 0);  // Half a copy would hide the whole original.
    return Opened::failed(error);
  }
  return watched(only_regular(open_without_links(real, flags)));
}

Opened OwnFolder::create_nameless(int flags) {
  if (const int error = make_top()) return Opened::failed(error);
  if (const int error = quota_.admit()) return Opened::failed(error);
  return watched(open_without_links(path_, flags | O_TMPFILE | O_EXCL));
}

// Emptied only once it is watched, so that the quota gets the bytes back.
Opened OwnFolder::open_to_change(const fs::path& entry, int flags) {
  const Opened file = only_regular(open_without_links(entry, O_WRONLY));
  if (!file) return Opened::failed(file.error);
  if (const int error = quota_.watch_existing(file.fd)) return Opened::failed(error);
  if ((flags & O_TRUNC) != 0) history_.before_resizing(file.fd, 0);
  Opened result = reopen(file.fd, flags);
  if ((flags & O_TRUNC) != 0) quota_.limit_file_size();
  return result;
}

int OwnFolder::make_folder(PathView name) {
  fs::path real;
  if (const int error = prepare(name, real)) return error;
  return make_folder_at(real);
}

int OwnFolder::remove(const fs::path& entry, bool folder) {
  int error = folder ? 0 : watch_doomed(entry);
  history_.before_naming(entry);
  if (error == 0) error = unlink_at(entry, folder ? AT_REMOVEDIR : 0);
  if (error == 0 && folder) quota_.count_folders(-1);
  quota_.review();
  return error;
}

int OwnFolder::rename(const fs::path& entry, PathView name, bool replace) {
  fs::path real;
  if (const int error = prepare(name, real)) return error;
  const Opened from = open_parent(entry);
  const Opened to = open_parent(real);
  if (!from || !to) return from ? to.error : from.error;
  struct stat old {};
  const bool taken = real != entry && fstatat(to.fd, real.filename().c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0;
  if (taken && !replace) return EACCES;
  if (const int error = taken && !S_ISDIR(old.st_mode) ? watch_doomed(real) : 0) return error;
  if (std::error_code gone; !fs::is_directory(entry, gone)) {
    history_.before_naming(real);
    history_.before_naming(entry);
  }
  const int error =
      renameat(from.fd, entry.filename().c_str(), to.fd, real.filename().c_str()) == 0 ? 0 : errno;
  if (error == 0 && taken && S_ISDIR(old.st_mode)) quota_.count_folders(-1);
  quota_.review();
  return error;
}

}  // namespace bulkhead
