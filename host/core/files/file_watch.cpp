#include "host/core/files/file_watch.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

namespace bulkhead {

std::vector<FileWatch::Stamp> FileWatch::stamps_of(const Paths& files) {
  std::vector<Stamp> stamps;
  for (const std::filesystem::path& file : files) {
    struct stat status {};
    const bool is_there = stat(file.c_str(), &status) == 0 && status.st_size > 0;
    stamps.push_back(is_there ? Stamp{static_cast<std::int64_t>(status.st_dev),
                                      static_cast<std::int64_t>(status.st_ino), status.st_size,
                                      status.st_ctim.tv_sec, status.st_ctim.tv_nsec}
                              : Stamp{});
  }
  return stamps;
}

bool FileWatch::is_due(Time now) {
  if (now < next_look_) return false;
  // Frames come at this interval too, and one that is a little early is not skipped.
  next_look_ = now + kInterval * 9 / 10;
  return true;
}

bool FileWatch::has_changed(const Paths& files, Missing missing) {
  const std::vector<Stamp> stamps = stamps_of(files);
  const bool has_held = std::exchange(seen_, stamps) == stamps &&
                        (missing == Missing::kIsAChange || std::ranges::count(stamps, Stamp{}) == 0);
  return has_held && std::exchange(judged_, stamps) != stamps;
}

}  // namespace bulkhead
