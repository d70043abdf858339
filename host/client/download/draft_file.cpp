#include "host/client/download/draft_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "host/core/files/disk.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kFolderFlags = O_PATH | O_DIRECTORY | O_CLOEXEC;

Error cannot_write(std::string_view place, int cause = errno) {
  return fail("{} cannot be written: {}", printable(place), std::strerror(cause));
}

}  // namespace

DraftFile::~DraftFile() noexcept {
  if (!hidden_path_.empty()) unlink(hidden_path_.c_str());
}

Status DraftFile::create() {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) return cannot_write(folder_, error.value());
  file_ = kj::AutoCloseFd(open(folder_.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666));
  if (file_.get() >= 0) return kOk;

  std::string path = folder_ + "/.download-XXXXXX";
  file_ = kj::AutoCloseFd(mkostemp(path.data(), O_CLOEXEC));
  if (file_.get() < 0) return cannot_write(folder_);
  hidden_path_ = std::move(path);
  return kOk;
}

Status DraftFile::append(ByteView bytes) {
  if (bytes.empty()) return kOk;
  if (file_.get() < 0) {
    if (Status created = create(); !created) return created;
  }
  if (!write_whole(file_, bytes)) return cannot_write(folder_);
  return kOk;
}

std::string DraftFile::path() const { return fmt::format("/proc/self/fd/{}", file_.get()); }

Status DraftFile::publish(std::string_view name) {
  // A file that a power cut had left short would never be fetched again.
  if (fdatasync(file_) != 0) return cannot_write(folder_);
  kj::AutoCloseFd folder(open(folder_.c_str(), kFolderFlags));
  if (folder.get() < 0) return cannot_write(folder_);

  const PathParts parts = split_path(name);
  for (const std::string& part : PathView(parts).first(parts.size() - 1)) {
    if (mkdirat(folder, part.c_str(), 0777) != 0 && errno != EEXIST) return cannot_write(part);
    const int inner = openat(folder, part.c_str(), kFolderFlags | O_NOFOLLOW);
    if (inner < 0) return fail("{} is a link, or no folder", printable(part));
    folder = kj::AutoCloseFd(inner);
  }
  const char* const last = parts.back().c_str();
  if (linkat(AT_FDCWD, path().c_str(), folder, last, AT_SYMLINK_FOLLOW) == 0) return kOk;
  // FAT has no hard links.
  if (hidden_path_.empty() || renameat2(AT_FDCWD, hidden_path_.c_str(), folder, last, RENAME_NOREPLACE) != 0)
    return cannot_write(name);
  hidden_path_.clear();
  return kOk;
}

}  // namespace bulkhead
