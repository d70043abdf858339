#include "host/supervisor/confine/descriptors.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>

namespace bulkhead {
namespace {

int without_waiting(int flags) {
  return flags | O_CLOEXEC | ((flags & O_PATH) != 0 ? 0 : O_NONBLOCK | O_NOCTTY);
}

bool is_regular(int fd) {
  struct stat status {};
  struct statfs system {};
  return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && fstatfs(fd, &system) == 0 &&
         system.f_type != PROC_SUPER_MAGIC && system.f_type != SYSFS_MAGIC;
}

}  // namespace

Opened Opened::from(long result) {
  return result < 0 ? failed(errno) : Opened{kj::AutoCloseFd(static_cast<int>(result)), 0};
}

bool changes_content(int flags) { return (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC) != 0; }

Opened open_now(const std::filesystem::path& path, int flags) {
  return Opened::from(open(path.c_str(), without_waiting(flags), 0));
}

Opened open_without_links(const std::filesystem::path& path, int flags) {
  open_how how{};
  how.flags = without_waiting(flags);
  how.mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? 0644 : 0;
  how.resolve = RESOLVE_NO_SYMLINKS;
  return Opened::from(syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how));
}

Opened only_regular(Opened opened) {
  if (opened && !is_regular(opened.fd)) return Opened::failed(EACCES);
  return opened;
}

Opened fixed_size_file(const char* name, ByteView content) {
  Opened file = Opened::from(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file) return file;
  for (std::size_t done = 0; done < content.size();) {
    const ssize_t written = pwrite(file.fd, &content[done], content.size() - done, static_cast<off_t>(done));
    if (written < 0 && errno != EINTR) return Opened::failed(errno);
    if (written > 0) done += written;
  }
  return fcntl(file.fd, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK) == 0 ? std::move(file)
                                                                       : Opened::failed(errno);
}

// F_SEAL_WRITE waits for pages that the kernel still holds, and now and then gives up.
int seal(int fd) { return fcntl(fd, F_ADD_SEALS, F_SEAL_FUTURE_WRITE | F_SEAL_SEAL) == 0 ? 0 : errno; }

bool is_sealed(int fd) { return (fcntl(fd, F_GET_SEALS) & F_SEAL_FUTURE_WRITE) != 0; }

Opened sealed_file(const char* name, ByteView content) {
  Opened file = fixed_size_file(name, content);
  const int error = file ? seal(file.fd) : file.error;
  return error == 0 ? std::move(file) : Opened::failed(error);
}

Opened reopen(int fd, int flags) { return open_now(path_of(fd), flags); }

std::string path_of(int fd) { return fmt::format("/proc/self/fd/{}", fd); }

Bytes read_part(int fd, off_t offset, std::size_t count) {
  Bytes bytes(count);
  bytes.resize(std::max<ssize_t>(pread(fd, bytes.data(), count, offset), 0));
  return bytes;
}

int copy_content(int from, int to, off_t size) {
  for (off_t left = size; left > 0;) {
    const ssize_t copied = sendfile(to, from, nullptr, left);
    if (copied == 0) break;
    if (copied < 0 && errno != EINTR) return errno;
    if (copied > 0) left -= copied;
  }
  return 0;
}

}  // namespace bulkhead
