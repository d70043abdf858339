#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "host/client/files/game_files.h"
#include "host/core/files/disk.h"
#include "shared/base/text.h"

namespace bulkhead {

Status write_atomically(const std::filesystem::path& path, ByteView content) {
  const auto refuse = [&](std::string_view cause) {
    return fail("{} cannot be written: {}", printable(path.string()), cause);
  };
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) return refuse(error.message());

  // Private to the player, since a config may hold a password.
  std::string draft = path.parent_path() / ".draft-XXXXXX";
  const kj::AutoCloseFd file(mkostemp(draft.data(), O_CLOEXEC));
  if (file.get() < 0) return refuse(std::strerror(errno));
  if (write_whole(file, content) && fsync(file) == 0 && std::rename(draft.c_str(), path.c_str()) == 0)
    return kOk;
  const int cause = errno;
  unlink(draft.c_str());
  return refuse(std::strerror(cause));
}

}  // namespace bulkhead
