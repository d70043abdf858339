// HOMEDIR/MOD/moddata. Every name that the mod adds to the disk or takes from it passes through this class.
//
// The folder, and the folders that a name passes through, are made when first needed. Functions that return
// an int return 0 or an errno value.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "host/core/files/disk.h"
#include "host/supervisor/confine/denials.h"
#include "host/supervisor/confine/descriptors.h"

namespace bulkhead {

class OwnFolder {
 public:
  // The host does nothing else while it copies.
  static constexpr off_t kMaxCopied = 64 << 20;

  OwnFolder(const std::filesystem::path& path, Denials& denials);

  const std::filesystem::path& path() const { return path_; }

  Opened create(PathView name, int flags);
  Opened create_copy(PathView name, const std::filesystem::path& original, int flags);
  Opened create_nameless(int flags);
  int make_folder(PathView name);

  // `entry` is the real path of something in this folder.
  int remove(const std::filesystem::path& entry, bool folder);
  int rename(const std::filesystem::path& entry, PathView name);

 private:
  int make_top();
  // Sets `real` to where `name` belongs, having made the folders above it.
  int prepare(PathView name, std::filesystem::path& real);

  std::filesystem::path path_;
  Denials& denials_;
};

}  // namespace bulkhead
