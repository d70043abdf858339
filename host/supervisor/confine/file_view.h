// The file system as the mod sees it: what may be done in each area of the path map.
// Functions that return an int return 0 or an errno value.
#pragma once

#include <sys/stat.h>

#include <list>
#include <span>
#include <string_view>
#include <vector>

#include "host/core/files/game_folders.h"
#include "host/supervisor/confine/denials.h"
#include "host/supervisor/confine/descriptors.h"
#include "host/supervisor/confine/library_copies.h"
#include "host/supervisor/confine/merged_folder.h"
#include "host/supervisor/confine/path_map.h"

namespace bulkhead {

class FileView {
 public:
  // `own` stands for moddata. `libraries` and the last three must outlive the view.
  // `program` is what /proc/self/exe leads to. It is empty unless the process runs under a sanitizer.
  // With `assets`, those stand for the game's folders.
  FileView(const GameFolders& folders, const OwnPlace& own, std::span<const FolderGrant> grants,
           LibraryCopies& libraries, std::filesystem::path program, const HiddenTest& is_hidden,
           AssetReader assets, DiskQuota& quota, FileHistory& history, Denials& denials);

  Opened open(const Place& place, int flags);
  // As kPrivateCopyCall.
  Opened copy_library(const Place& place);
  int stat(const Place& place, struct stat& status);
  int access(const Place& place, int mode);
  int make_folder(const Place& place);
  int remove(const Place& place, bool folder);
  int rename(const Place& from, const Place& to, bool may_replace);

 private:
  // Null outside the game's folders and the granted ones.
  MergedFolder* folder_of(const Place& place);
  MergedFolder* writable_folder_of(const Place& place);
  Opened open_merged(MergedFolder& folder, const Place& place, int flags);
  Opened open_outside(const Place& place, int flags);
  bool is_asset(const Place& place) const {
    return assets_ && (place.area == Area::kGame || place.area == Area::kBaseGame);
  }
  Opened open_asset(const Place& place);
  int refuse_change(std::string_view verb, const Place& place);
  std::string reason_for(const Place& place, std::string_view access, bool is_folder = false) const;

  AssetReader assets_;
  std::size_t asset_bytes_ = 0;  // Of all the copies that have been made, which no other limit counts.
  std::list<OwnFolder> own_;     // moddata first. A list, since the merged folders point into it.
  MergedFolder game_;
  MergedFolder base_game_;
  std::vector<MergedFolder> granted_;
  LibraryCopies& libraries_;
  std::filesystem::path program_;
  Denials& denials_;
};

}  // namespace bulkhead
