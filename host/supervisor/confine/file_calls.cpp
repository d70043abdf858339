#include "host/supervisor/confine/file_calls.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <utility>

#include "host/supervisor/confine/descriptor_calls.h"
#include "host/supervisor/confine/listing.h"
#include "ipc/launch/host_calls.h"

namespace bulkhead {
namespace {

// The C library's fstat may be a newfstatat with an empty path.
bool is_fstat_in_disguise(Call& call) {
  if (call.number() != SYS_newfstatat || (call.int_argument(3) & AT_EMPTY_PATH) == 0) return false;
  std::string path;
  return call.argument(1) == 0 || (call.read_path(call.argument(1), path) == 0 && path.empty());
}

}  // namespace

FileCalls::FileCalls(PathMap map, FileView view, DiskQuota& quota, FileHistory& history, FilesRead& reads,
                     const std::filesystem::path& working_folder)
    : map_(std::move(map)),
      view_(std::move(view)),
      quota_(quota),
      history_(history),
      reads_(reads),
      working_folder_(map_.locate("/", working_folder.native()).path) {}

bool FileCalls::answer(Call& call) {
  struct Row {
    int number;
    bool at;
    void (FileCalls::*perform)(const Request&);
  };
  static constexpr Row kRows[] = {
      {SYS_open, false, &FileCalls::open},
      {SYS_openat, true, &FileCalls::open},
      {SYS_creat, false, &FileCalls::create},
      {SYS_stat, false, &FileCalls::stat},
      {SYS_lstat, false, &FileCalls::stat},
      {SYS_newfstatat, true, &FileCalls::stat},
      {SYS_chdir, false, &FileCalls::change_folder},
      {SYS_access, false, &FileCalls::access},
      {SYS_faccessat, true, &FileCalls::access},
      {SYS_readlink, false, &FileCalls::read_link},
      {SYS_readlinkat, true, &FileCalls::read_link},
      {SYS_mkdir, false, &FileCalls::make_folder},
      {SYS_mkdirat, true, &FileCalls::make_folder},
      {SYS_unlink, false, &FileCalls::unlink},
      {SYS_unlinkat, true, &FileCalls::unlink},
      {SYS_rmdir, false, &FileCalls::unlink},
      {SYS_rename, false, &FileCalls::rename},
      {SYS_renameat, true, &FileCalls::rename},
      {SYS_renameat2, true, &FileCalls::rename},
      {SYS_truncate, false, &FileCalls::truncate},
      {kPrivateCopyCall, false, &FileCalls::copy_library},
  };
  if (history_.answer_write(call) || answer_without_path(call)) return true;
  const Row* row = std::ranges::find(kRows, call.number(), &Row::number);
  if (row == std::end(kRows)) return false;
  Request request{call, {}, row->at, row->at ? 2 : 1};
  if (const int error = locate(call, 0, row->at, request.place)) {
    call.finish(error);
  } else {
    (this->*row->perform)(request);
  }
  return true;
}

bool FileCalls::answer_without_path(Call& call) {
  if (call.number() == SYS_fstat) {
    answer_fstat(call, call.int_argument(0), call.argument(1));
  } else if (is_fstat_in_disguise(call)) {
    answer_fstat(call, call.int_argument(0), call.argument(2));
  } else if (call.number() == SYS_getdents64) {
    answer_getdents(call);
  } else if (call.number() == SYS_getcwd) {
    tell_folder(call);
  } else if (call.number() == SYS_setrlimit && call.argument(0) == RLIMIT_FSIZE) {
    // The game process asks for a higher limit whenever a write has met the present one.
    quota_.note_refused_write();
    call.finish(EPERM);
  } else {
    return false;
  }
  return true;
}

int FileCalls::locate(Call& call, int index, bool at, Place& place) const {
  std::string path;
  if (const int error = call.read_path(call.argument(at ? index + 1 : index), path)) return error;
  if (path.empty()) return ENOENT;
  std::string from = working_folder_;
  if (at && call.int_argument(index) != AT_FDCWD && !path.starts_with('/')) {
    const auto listing = Listing::open(call.descriptor(call.int_argument(index)));
    if (!listing) return ENOTDIR;
    from = listing->folder();
  }
  place = map_.locate(from, path);
  return place.parts.size() > MergedFolder::kMaxDepth ? ENAMETOOLONG : 0;
}

void FileCalls::open(const Request& request) {
  const int flags = request.call.int_argument(request.rest);
  const Opened file = view_.open(request.place, flags);
  reads_.note(request.place, file);
  request.call.finish(file, (flags & O_CLOEXEC) != 0);
}

void FileCalls::copy_library(const Request& request) {
  request.call.finish(view_.copy_library(request.place), true);
}

void FileCalls::create(const Request& request) {
  request.call.finish(view_.open(request.place, O_WRONLY | O_CREAT | O_TRUNC), false);
}

void FileCalls::truncate(const Request& request) {
  const auto size = static_cast<off_t>(request.call.argument(1));
  if (size < 0) return request.call.finish(EINVAL);
  const Opened file = view_.open(request.place, O_WRONLY);
  if (!file) return request.call.finish(file.error);
  const off_t growth = size - lseek(file.fd, 0, SEEK_END);
  if (const int error = growth > 0 ? quota_.admit(growth) : 0) return request.call.finish(error);
  history_.before_resizing(file.fd, size);
  const int error = ftruncate(file.fd, size) == 0 ? 0 : errno;
  quota_.limit_file_size();
  request.call.finish(error);
}

void FileCalls::stat(const Request& request) {
  struct stat status {};
  if (const int error = view_.stat(request.place, status)) return request.call.finish(error);
  finish_with_status(request.call, request.call.argument(request.rest), status);
}

void FileCalls::access(const Request& request) {
  request.call.finish(view_.access(request.place, request.call.int_argument(request.rest)));
}

// Nothing that the mod sees is a link.
void FileCalls::read_link(const Request& request) {
  const int error = view_.access(request.place, F_OK);
  request.call.finish(error != 0 ? error : EINVAL);
}

void FileCalls::make_folder(const Request& request) { request.call.finish(view_.make_folder(request.place)); }

void FileCalls::unlink(const Request& request) {
  Call& call = request.call;
  const bool folder =
      request.at ? (call.int_argument(request.rest) & AT_REMOVEDIR) != 0 : call.number() == SYS_rmdir;
  call.finish(view_.remove(request.place, folder));
}

void FileCalls::rename(const Request& request) {
  Call& call = request.call;
  const int flags = call.number() == SYS_renameat2 ? call.int_argument(4) : 0;
  if (flags != 0 && flags != RENAME_NOREPLACE) return call.finish(EINVAL);
  Place target;
  if (const int error = locate(call, request.rest, request.at, target)) return call.finish(error);
  call.finish(view_.rename(request.place, target, flags == 0));
}

void FileCalls::change_folder(const Request& request) {
  struct stat status {};
  if (const int error = view_.stat(request.place, status)) return request.call.finish(error);
  if (!S_ISDIR(status.st_mode)) return request.call.finish(ENOTDIR);
  if (request.place.path.size() >= PATH_MAX) return request.call.finish(ENAMETOOLONG);
  working_folder_ = request.place.path;
  request.call.finish(0);
}

void FileCalls::tell_folder(Call& call) const {
  const ByteView text = as_bytes({working_folder_.c_str(), working_folder_.size() + 1});
  call.finish(text.size() > call.argument(1) ? ERANGE : call.write(call.argument(0), text), std::ssize(text));
}

}  // namespace bulkhead
