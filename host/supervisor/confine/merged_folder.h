// Several folders seen as one, in any letter case: the mod's own on top, and the installed ones beneath it.
// A granted folder is the same with a single layer.
//
// Only regular files and folders exist here. What is found by looking is then opened with links forbidden, so
// a folder that is swapped for a link in between leads nowhere. Names have no "..". Functions that return an
// int return 0 or an errno value.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "host/core/files/disk.h"
#include "host/supervisor/confine/denials.h"
#include "host/supervisor/confine/descriptors.h"
#include "host/supervisor/confine/own_folder.h"

namespace bulkhead {

using HiddenTest = std::function<bool(const std::filesystem::path&)>;

class MergedFolder {
 public:
  // A look-up that misses reads every folder on the way, so this bounds its cost.
  static constexpr std::size_t kMaxDepth = 16;
  // A listing takes memory for as long as the mod keeps it open.
  static constexpr std::size_t kMaxListed = 1 << 15;
  static constexpr std::size_t kMaxListedText = 1 << 20;

  struct Layers {
    std::vector<std::filesystem::path> installed;
    OwnFolder* own = nullptr;  // Without one, nothing may be called that makes a change.
    PathParts own_prefix;      // The subfolder of `own` to which changes go.
    bool is_granted = false;   // Then `own` holds other people's files too, and "moddata" is a name like any.
  };

  struct Entry : DiskEntry {
    bool own = false;
  };

  MergedFolder(Layers layers, HiddenTest is_hidden, Denials& denials);

  bool is_writable() const { return own_ != nullptr; }

  // The top always exists.
  std::optional<Entry> find(PathView name) const;
  std::vector<DiskEntry> list(PathView name) const;

  // `found` is what find() gave, and is no folder. An installed file that is opened for writing is copied
  // first.
  Opened open(PathView name, const std::optional<Entry>& found, int flags);
  Opened open_nameless(int flags);
  int make_folder(PathView name);
  int remove(PathView name, bool folder);
  int rename(PathView from, PathView to, bool may_replace);

 private:
  std::optional<Entry> find_in(const std::filesystem::path& layer, PathView name, bool own) const;
  PathParts in_own(PathView name) const;
  bool is_private(const DiskEntry& entry, bool own) const;
  int check_folder_move(const Entry& folder, PathView from, PathView to) const;
  int check_parent(PathView name) const;
  int check_removable(PathView name, const std::optional<Entry>& found) const;

  std::vector<std::filesystem::path> installed_;
  OwnFolder* own_;
  PathParts own_prefix_;
  bool is_granted_;
  HiddenTest is_hidden_;
  Denials& denials_;
};

}  // namespace bulkhead
