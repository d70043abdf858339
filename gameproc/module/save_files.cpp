#include "gameproc/module/save_files.h"

#include <fcntl.h>
#include <kj/io.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

namespace bulkhead {
namespace {

kj::AutoCloseFd open_save_file(const std::string& path, int flags) {
  return kj::AutoCloseFd(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0644));
}

bool means_no_room(int error) { return error == ENOSPC || error == EDQUOT || error == EFBIG; }

// A write that was cut short has taken all the room there was. Returns 0 or an errno value.
int try_to_grow(const std::string& path) {
  const kj::AutoCloseFd file = open_save_file(path, 0);
  const off_t size = lseek(file, 0, SEEK_END);
  if (size < 0) return 0;
  return pwrite(file, "", 1, size) == 1 && ftruncate(file, size) == 0 ? 0 : errno;
}

Error unwritable(const std::filesystem::path& path, int error) {
  return fail("{} cannot be written: {}", path.filename().string(),
              error == EFBIG || error == EDQUOT ? "the mod's files have reached sv_game_disk or sv_game_files"
                                                : std::strerror(error));
}

}  // namespace

Status write_save_file(const std::string& path, const std::function<void(char*)>& write) {
  std::error_code told_by_open;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), told_by_open);
  // Mods raise an error if they cannot, and a server on a read-only disk would restart its mod at each map.
  if (open_save_file(path, O_TRUNC).get() < 0) {
    const int error = errno;
    unlink(path.c_str());  // An earlier one must not pass for this one.
    return unwritable(path, error);
  }
  std::string lent = path;
  errno = 0;
  write(lent.data());
  const int error = means_no_room(errno) ? errno : try_to_grow(path);
  if (!means_no_room(error)) return kOk;
  open_save_file(path, O_TRUNC);
  return unwritable(path, error);
}

Status put_save_file(const std::string& path, ByteView content) {
  return write_save_file(path, [&](const char* name) {
    const kj::AutoCloseFd file = open_save_file(name, 0);
    for (ssize_t count = 0; !content.empty(); content = content.subspan(count)) {
      count = ::write(file, content.data(), content.size());
      if (count <= 0) return;
    }
  });
}

}  // namespace bulkhead
