#pragma once

#include "host/core/files/game_folders.h"
#include "host/server/saves/savegame.h"

namespace bulkhead {

inline constexpr std::string_view kAutosaveName = "save0";

// HOMEDIR/MOD/save, which holds a game's saves. The mod cannot write there. It may be used from any thread.
class SaveFolder {
 public:
  static constexpr std::size_t kMaxSaves = 256;

  struct Entry {
    std::string name;
    Result<SaveLabel> label;
  };

  explicit SaveFolder(GameFolders folders);

  // In lower case, as the rest take it.
  static Result<std::string> check_name(std::string_view typed);

  const std::filesystem::path& path() const { return path_; }

  // The newest first, and then those that cannot be read.
  std::vector<Entry> list() const;
  Result<Savegame> read(const std::string& name) const;
  // It waits for the disk. Whenever it fails or is stopped, an earlier save of that name stays.
  Status write(const std::string& name, const Savegame& save) const;
  Status remove(const std::string& name) const;

 private:
  std::filesystem::path file_of(const std::string& name) const;
  std::vector<std::string> names() const;
  Error explain_absence(const std::string& name) const;
  void sweep() const;

  GameFolders folders_;
  std::filesystem::path path_;
};

// As "2025-03-09 14:05", in local time.
std::string time_of(const SaveLabel& label);
// The level's title, or failing that its map, on one line and safe to print.
std::string place_of(const SaveLabel& label);

}  // namespace bulkhead
