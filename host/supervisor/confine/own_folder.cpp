#include "host/supervisor/confine/own_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

Opened open_parent(const fs::path& path) {
  return open_without_links(path.parent_path(), O_PATH | O_DIRECTORY);
}

int make_folder_at(const fs::path& path) {
  const Opened parent = open_parent(path);
  if (!parent) return parent.error;
  return mkdirat(parent.fd, path.filename().c_str(), 0755) == 0 ? 0 : errno;
}

int copy_content(int from, int to) {
  for (off_t left = OwnFolder::kMaxCopied; left > 0;) {
    const ssize_t copied = sendfile(to, from, nullptr, left);
    if (copied == 0) break;
    if (copied < 0 && errno != EINTR) return errno;
    if (copied > 0) left -= copied;
  }
  return 0;
}

// The last part stays as it is: if a package made moddata a link, nothing is written through it.
fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path parent = fs::weakly_canonical(path.parent_path(), error);
  return error ? path : parent / path.filename();
}

}  // namespace

OwnFolder::OwnFolder(const fs::path& path, Denials& denials) : path_(real_path(path)), denials_(denials) {}

int OwnFolder::make_top() {
  std::error_code error;
  fs::create_directories(path_, error);
  if (!error) return 0;
  denials_.note("write files",
                fmt::format("{} cannot be made ({}); set homedir to a folder that the server can write to",
                            path_.string(), error.message()));
  return error.value();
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
  return open_without_links(real, flags | O_CREAT | O_EXCL);
}

Opened OwnFolder::create_copy(PathView name, const fs::path& original, int flags) {
  const Opened source = only_regular(open_without_links(original, O_RDONLY));
  if (!source) return Opened::failed(source.error);
  fs::path real;
  if (const int error = prepare(name, real)) return Opened::failed(error);
  real.replace_filename(original.filename());
  const Opened copy = open_without_links(real, O_WRONLY | O_CREAT | O_EXCL);
  if (!copy) return Opened::failed(copy.error);
  if (const int error = copy_content(source.fd, copy.fd)) {
    remove(real, false);  // Half a copy would hide the whole original.
    return Opened::failed(error);
  }
  return only_regular(open_without_links(real, flags));
}

Opened OwnFolder::create_nameless(int flags) {
  if (const int error = make_top()) return Opened::failed(error);
  return open_without_links(path_, flags | O_TMPFILE | O_EXCL);
}

int OwnFolder::make_folder(PathView name) {
  fs::path real;
  if (const int error = prepare(name, real)) return error;
  return make_folder_at(real);
}

int OwnFolder::remove(const fs::path& entry, bool folder) {
  const Opened parent = open_parent(entry);
  if (!parent) return parent.error;
  return unlinkat(parent.fd, entry.filename().c_str(), folder ? AT_REMOVEDIR : 0) == 0 ? 0 : errno;
}

int OwnFolder::rename(const fs::path& entry, PathView name) {
  fs::path real;
  if (const int error = prepare(name, real)) return error;
  const Opened from = open_parent(entry);
  const Opened to = open_parent(real);
  if (!from || !to) return from ? to.error : from.error;
  return renameat(from.fd, entry.filename().c_str(), to.fd, real.filename().c_str()) == 0 ? 0 : errno;
}

}  // namespace bulkhead
