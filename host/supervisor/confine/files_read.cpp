#include "host/supervisor/confine/files_read.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>

#include "host/supervisor/confine/listing.h"
#include "shared/base/hash.h"

namespace bulkhead {

void FilesRead::note(const Place& place, const Opened& file) {
  note_use(place, file);
  const bool in_game = place.area == Area::kGame || place.area == Area::kBaseGame;
  if (!in_game || noted_.size() >= kMaxNoted || (!file && file.error != ENOENT)) return;
  std::string name = place.name();
  if (noted_.contains(name)) return;

  struct stat status {};
  if (file && (fstat(file.fd, &status) != 0 || Listing::is_listing(status))) return;
  if (status.st_size > 0 && (fcntl(file.fd, F_GETFL) & O_ACCMODE) == O_WRONLY) return;
  noted_.insert(name);
  news_.push_back({std::move(name), status.st_size > 0 ? fingerprint_of(file.fd, status.st_size) : ""});
}

void FilesRead::note_use(const Place& place, const Opened& file) {
  using Way = FileUse::Way;
  const bool is_library = place.area == Area::kSystemLibraries && file;
  const bool is_mods =
      place.area == Area::kGame || place.area == Area::kBaseGame || place.area == Area::kGranted;
  if (!(is_library || is_mods) || uses_.size() >= kMaxNoted || (!file && file.error != ENOENT)) return;
  struct stat status {};
  if (file && (fstat(file.fd, &status) != 0 || Listing::is_listing(status))) return;

  FileUse use{is_library ? Way::kSystemLibrary : Way::kMissed, place.name()};
  if (is_mods && file)
    use.way = (fcntl(file.fd, F_GETFL) & O_ACCMODE) == O_RDONLY ? Way::kRead : Way::kWritten;
  if (uses_.insert(use).second) new_uses_.push_back(std::move(use));
}

std::string FilesRead::fingerprint_of(int fd, off_t size) {
  if (size > kMaxFileBytes || hashed_ + size > kMaxTotalBytes) return fmt::format("{} bytes", size);
  hashed_ += size;
  return fingerprint(read_part(fd, 0, size));
}

}  // namespace bulkhead
