#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>

namespace bulkhead {

struct Tally {
  std::int64_t bytes = 0;  // The files' lengths.
  std::int64_t names = 0;  // Files and folders.
  std::size_t depth = 0;   // The most parts in any name.

  void add(const Tally& other) {
    bytes += other.bytes;
    names += other.names;
    depth = std::max(depth, other.depth);
  }
};

using StatusTest = std::function<bool(const struct stat&)>;

// All that is below a folder, except the files that `skip` picks. Links are not followed. A grant may
// name a single file, which then counts itself.
Tally tally_folder(const std::filesystem::path& folder, const StatusTest& skip = {});

}  // namespace bulkhead
