#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "host/core/events/event.h"
#include "host/supervisor/confine/descriptors.h"
#include "host/supervisor/confine/path_map.h"

namespace bulkhead {

// Notes what each file in the game's folders held when the mod first opened it, and how it has used files.
class FilesRead {
 public:
  // Past these, a file is not noted, or is known only by its size.
  static constexpr std::size_t kMaxNoted = 4096;
  static constexpr off_t kMaxFileBytes = 16 << 20, kMaxTotalBytes = 256 << 20;

  // `file` is what the mod is about to be given.
  void note(const Place& place, const Opened& file);

  std::vector<FileRead> take_news() { return std::exchange(news_, {}); }
  std::vector<FileUse> take_uses() { return std::exchange(new_uses_, {}); }

 private:
  void note_use(const Place& place, const Opened& file);
  std::string fingerprint_of(int fd, off_t size);

  std::set<std::string> noted_;
  std::vector<FileRead> news_;
  std::set<FileUse> uses_;
  std::vector<FileUse> new_uses_;
  off_t hashed_ = 0;
};

}  // namespace bulkhead
