// HOMEDIR/MOD/moddata, or a folder granted for writing. Every change that the mod makes to the disk begins
// here, and is put to the quota and noted in the history.
//
// The folder, and the folders that a name passes through, are made when first needed. Functions that return
// an int return 0 or an errno value.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "host/core/files/disk.h"
#include "host/supervisor/confine/denials.h"
#include "host/supervisor/confine/descriptors.h"
#include "host/supervisor/confine/disk_quota.h"
#include "host/supervisor/confine/file_history.h"

namespace bulkhead {

class OwnFolder {
 public:
  // The host does nothing else while it copies.
  static constexpr off_t kMaxCopied = 64 << 20;

  OwnFolder(const std::filesystem::path& path, DiskQuota& quota, FileHistory& history, Denials& denials);

  const std::filesystem::path& path() const { return path_; }

  Opened create(PathView name, int flags);
  Opened create_copy(PathView name, const std::filesystem::path& original, int flags);
  Opened create_nameless(int flags);
  int make_folder(PathView name);

  // `entry` is the real path of something in this folder.
  Opened open_to_change(const std::filesystem::path& entry, int flags);
  int remove(const std::filesystem::path& entry, bool folder);
  // Without `replace`, whatever has the name already is something that the mod cannot see, and it stays.
  int rename(const std::filesystem::path& entry, PathView name, bool replace);

 private:
  int make_top();
  int make_folder_at(const std::filesystem::path& real);
  Opened watched(Opened created);
  int watch_doomed(const std::filesystem::path& real);
  // Sets `real` to where `name` belongs, having made the folders above it.
  int prepare(PathView name, std::filesystem::path& real);

  std::filesystem::path path_;
  DiskQuota& quota_;
  FileHistory& history_;
  Denials& denials_;
};

}  // namespace bulkhead
