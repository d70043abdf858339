// What a run reads from homedir and may itself change: settings, bans, saves, and what mods have written. A
// recording begins with those, and a playback works on a copy.
#pragma once

#include "host/journal/records.h"

namespace bulkhead {

inline constexpr std::uint64_t kMostHomeBytes = 32 << 20, kMostHomeFiles = 100000;

// Past kMostHomeBytes, files are only named, and past kMostHomeFiles they are left out. Those of `game` come
// before other games'.
void gather_home_files(const std::filesystem::path& homedir, std::string_view game,
                       const std::function<void(const taped::HomeFile&)>& take);

// The copy of homedir that a playback works on.
class HomeCopy {
 public:
  HomeCopy(std::filesystem::path homedir, std::filesystem::path copy)
      : homedir_(std::move(homedir)), copy_(std::move(copy)) {}

  // Whether a recording could have held it, after those checked so far.
  Status check(const taped::HomeFile& file);
  // One that was too large is taken from homedir as it is now.
  Status restore(const taped::HomeFile& file) const;

 private:
  std::filesystem::path homedir_, copy_;
  std::uint64_t bytes_ = 0, files_ = 0;
};

}  // namespace bulkhead
