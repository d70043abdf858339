#include "host/server/reload/library_watch.h"

#include <algorithm>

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

FileWatch::Paths paths_of(const Mod& mod) {
  FileWatch::Paths paths;
  for (const Watched& file : files_of(mod)) paths.push_back(file.path);
  return paths;
}

}  // namespace

bool LibraryWatch::has_changed(const Mod& running, Time now) {
  return watch_.is_due(now) && watch_.has_changed(paths_of(running), FileWatch::Missing::kIsWaitedFor) &&
         std::ranges::any_of(files_of(running), differs);
}

void LibraryWatch::pass_over(const Mod& running) { watch_.pass_over(paths_of(running)); }

}  // namespace bulkhead
