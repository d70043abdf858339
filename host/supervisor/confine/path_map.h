// What a path means when the mod says it. This is a matter of text alone: ".." is resolved here, and no path
// from the mod reaches the kernel as it was written.
//
// The mod starts in BASEDIR. There and in HOMEDIR, MOD is the game folder and baseq2 the base game's. Any
// other name in BASEDIR is in the game folder too, for the mods that keep files in their working directory.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/core/files/disk.h"
#include "host/core/files/game_folders.h"
#include "host/supervisor/confine/terms.h"

namespace bulkhead {

enum class Area {
  kGame,
  kBaseGame,
  kGranted,
  kAbove,  // A folder on the way to those three. It exists, and that is all.
  kOwnLibrary,
  kOwnProcess,  // /proc/self, of which a sanitizer gets a little.
  kSystemLibraries,
  kSystemData,
  kNullDevice,
  kRandomDevice,
  kProbed,  // Outside, but libraries look there unasked, so a refusal is no news.
  kKernel,  // /proc, /sys and /dev, which no grant opens.
  kOutside,
};

struct Place {
  Area area = Area::kOutside;
  PathParts parts;        // From the top of the area.
  std::string path;       // Absolute and without "..", as the mod sees it.
  std::size_t grant = 0;  // Its index, in Area::kGranted.

  // In lower case, and from the game's folder if it is in one, so that it is the same on another machine.
  std::string name() const;
};

// The folder that a grant stands for, free of links. Empty if that cannot be granted.
std::optional<std::filesystem::path> real_folder(const FolderGrant& grant);

class PathMap {
 public:
  // The mod finds its own library under a number in `library_folder`. Other names there stand for those
  // beside `library_path`, so that $ORIGIN works.
  PathMap(const GameFolders& folders, std::string_view library_folder,
          const std::filesystem::path& library_path, std::span<const FolderGrant> grants);

  // `from` is the absolute folder at which a relative path starts.
  Place locate(std::string_view from, std::string_view path) const;

 private:
  struct Root {
    PathParts parts;
    Area area;
    std::size_t grant = 0;
  };

  void add_game(const GameFolders& folders, std::string_view name, Area area);
  void add_grants(std::span<const FolderGrant> grants);
  bool is_granted(PathView parts) const;
  bool is_above(PathView parts, const Root* within) const;

  std::vector<Root> roots_;  // Longest first.
  PathParts basedir_;
  PathParts library_folder_;
  PathParts origin_;
};

}  // namespace bulkhead
