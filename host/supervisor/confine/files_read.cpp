#include "host/supervisor/confine/files_read.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>

#include "host/supervisor/confine/listing.h"
#include "shared/base/hash.h"

namespace bulkhead {

void FilesRead::note(const Place& place, const Opened& file) {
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

std::string FilesRead::fingerprint_of(int fd, off_t size) {
  if (size > kMaxFileBytes || hashed_ + size > kMaxTotalBytes) return fmt::format("{} bytes", size);
  hashed_ += size;
  return fingerprint(read_part(fd, 0, size));
}

}  // namespace bulkhead
