#include "host/supervisor/confine/watched_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <string>
#include <utility>

#include "host/core/files/disk.h"

namespace bulkhead {
namespace {

// There a lease is refused for the file server's own reasons too.
bool is_remote(int fd) {
  struct statfs system {};
  return fstatfs(fd, &system) == 0 &&
         (system.f_type == NFS_SUPER_MAGIC || system.f_type == SMB2_SUPER_MAGIC ||
          system.f_type == CIFS_SUPER_MAGIC);
}

}  // namespace

WatchedFile::WatchedFile(kj::AutoCloseFd fd) : fd_(std::move(fd)), may_lease_(!is_remote(fd_)) { measure(); }

void WatchedFile::measure() { fstat(fd_, &status_); }

// Measured after the question, so that the size of a file without a writer is final.
void WatchedFile::refresh(pid_t pid) {
  has_writer_ = has_writer_ && is_held_against(F_RDLCK, pid);
  measure();
  is_finished_ = !has_writer_ && (has_name() || !is_held_against(F_WRLCK, pid));
}

bool WatchedFile::is(const struct stat& other) const {
  return other.st_ino == status_.st_ino && other.st_dev == status_.st_dev;
}

// The kernel grants a read lease only if the file has no writer, and a write lease only if nobody else has it
// at all. That covers mappings, and descriptors on their way through a socket.
bool WatchedFile::is_held_against(int lease, pid_t pid) const {
  // An open by another program during the lease raises a signal here, and SIGIO would be fatal.
  if (!may_lease_ || fcntl(fd_, F_SETSIG, SIGURG) != 0) return is_among_descriptors(pid);
  if (fcntl(fd_, F_SETLEASE, lease) != 0) return errno == EAGAIN || is_among_descriptors(pid);
  fcntl(fd_, F_SETLEASE, F_UNLCK);
  return false;
}

bool WatchedFile::is_among_descriptors(pid_t pid) const {
  const std::filesystem::path folder = fmt::format("/proc/{}/fd", pid);
  return std::ranges::any_of(names_in(folder), [&](const std::string& number) {
    struct stat other {};
    return stat((folder / number).c_str(), &other) == 0 && is(other);
  });
}

}  // namespace bulkhead
