#include "host/core/files/whole_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "host/core/files/disk.h"
#include "shared/base/text.h"
#include "shared/base/text_file.h"

namespace bulkhead {

Result<std::string> read_text_file(const std::filesystem::path& path, std::size_t most_bytes) {
  const Result<DiskFile> file = DiskFile::open(path);
  if (!file) return file.error();
  if (file->size() > most_bytes) return fail("it is larger than {} bytes", most_bytes);
  const Result<Bytes> bytes = file->read(0, file->size());
  return bytes ? decode_text_file(*bytes) : bytes.error();
}

Status write_atomically(const std::filesystem::path& path, ByteView content, Readers readers) {
  const auto refuse = [&](std::string_view cause) {
    return fail("{} cannot be written: {}", printable(path.string()), cause);
  };
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) return refuse(error.message());

  std::string draft = path.parent_path() / ".draft-XXXXXX";
  const kj::AutoCloseFd file(mkostemp(draft.data(), O_CLOEXEC));
  if (file.get() < 0) return refuse(std::strerror(errno));
  if (readers == Readers::kAll) fchmod(file, 0644);
  if (struct stat old{}; readers == Readers::kAsBefore && stat(path.c_str(), &old) == 0) {
    if (fchown(file, old.st_uid, old.st_gid) != 0) std::ignore = fchown(file, geteuid(), old.st_gid);
    fchmod(file, old.st_mode & 0666);
  }
  if (write_whole(file, content) && fsync(file) == 0 && std::rename(draft.c_str(), path.c_str()) == 0)
    return kOk;
  const int cause = errno;
  unlink(draft.c_str());
  return refuse(std::strerror(cause));
}

}  // namespace bulkhead
