#include "host/server/reload/library_watch.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "host/core/files/disk.h"

namespace bulkhead {
namespace {

struct Watched {
  std::filesystem::path path;
  const LibraryFile* content;
};

std::vector<Watched> files_of(const Mod& mod) {
  std::vector<Watched> files{{mod.file.where, mod.build->library.get()}};
  for (const auto& [name, file] : mod.build->inner) files.push_back({file->path, file.get()});
  return files;
}

bool differs(const Watched& watched) {
  const Result<DiskFile> file = DiskFile::open(watched.path);
  if (!file || file->size() != watched.content->bytes.size()) return true;
  const Result<Bytes> bytes = file->read(0, file->size());
  return !bytes || *bytes != watched.content->bytes;
}

}  // namespace

std::vector<LibraryWatch::Stamp> LibraryWatch::stamps_of(const Mod& mod) {
  std::vector<Stamp> stamps;
  for (const Watched& file : files_of(mod)) {
    struct stat status {};
    // A linker begins by deleting or emptying it.
    const bool is_there = stat(file.path.c_str(), &status) == 0 && status.st_size > 0;
    stamps.push_back(is_there ? Stamp{static_cast<std::int64_t>(status.st_dev),
                                      static_cast<std::int64_t>(status.st_ino), status.st_size,
                                      status.st_ctim.tv_sec, status.st_ctim.tv_nsec}
                              : Stamp{});
  }
  return stamps;
}

bool LibraryWatch::has_changed(const Mod& running, Time now) {
  if (now < next_look_) return false;
  // Frames come at this interval too, and one that is a little early is not skipped.
  next_look_ = now + kInterval * 9 / 10;

  const std::vector<Stamp> stamps = stamps_of(running);
  const bool has_held = std::exchange(seen_, stamps) == stamps && std::ranges::count(stamps, Stamp{}) == 0;
  return has_held && std::exchange(judged_, stamps) != stamps &&
         std::ranges::any_of(files_of(running), differs);
}

}  // namespace bulkhead
