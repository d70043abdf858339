// Where the engine looks for maps, configs and everything else that goes by a game-relative name.
//
// The order is HOMEDIR/MOD, BASEDIR/MOD, HOMEDIR/baseq2, BASEDIR/baseq2. Within a folder, as in Q2PRO and
// Yamagi Quake II, archives come before loose files, and a later archive before an earlier one: pak0 to pakN
// by number, then the others by name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/core/events/tape.h"
#include "host/core/files/archive.h"
#include "host/core/files/game_folders.h"
#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

// Who could have written a file, and so with whose rights a config runs.
enum class Provenance { kLoose, kArchive, kModData };

struct FoundFile {
  std::string where;  // For people: the full path, or the archive's path and the entry.
  Provenance provenance = Provenance::kLoose;
  bool in_mod_folder = false;  // In a folder of `game`, even when that is baseq2.
  // A link leads from the game's folders to this file elsewhere. A mod's package can bring such links, so it
  // may be any file of the admin's. An archive that is a .pak or .pkz by its real name too does not count.
  bool outside = false;
  std::uint64_t size = 0;
  std::filesystem::path path;  // The file itself or its archive, with links resolved.
  std::shared_ptr<const Archive> archive;
  Archive::Entry entry{};
};

template <typename Io>
void on_tape(Io& io, FoundFile& file) {
  io(file.where, file.provenance, file.in_mod_folder, file.outside, file.size, file.path);
}

class SearchPath {
 public:
  // Whether, and where in the order, HOMEDIR/MOD/moddata is searched.
  enum class ModData { kNever, kLast, kFirst };

  static constexpr std::size_t kMaxNameLength = 1024;

  // Archives are indexed now, and `warn` hears of each one that is skipped. Loose files are looked up afresh.
  SearchPath(GameFolders folders, const std::function<void(std::string_view)>& warn,
             Tape& tape = Tape::none());

  const GameFolders& folders() const { return folders_; }
  Tape& tape() const { return *tape_; }

  // Takes any letter case and either slash; refuses "..", absolute paths and control characters. Links in the
  // installed folders are followed, but what a mod wrote is never reported as kLoose, under any name.
  Result<FoundFile> find(std::string_view name, ModData mod_data = ModData::kLast) const;

  // Refuses a file of more than `limit` bytes without reading it.
  Result<Bytes> read(const FoundFile& file, std::size_t limit) const;

  // The same two for a config, which an event journal keeps.
  Result<FoundFile> find_config(std::string_view name, ModData mod_data) const;
  Result<Bytes> read_config(const FoundFile& file, std::size_t limit) const;

  // The installed files under `folder`, at any depth, that end in `ending`, which is in lower case. They are
  // named from that folder and sorted, and each is given once, in whatever letter cases it is there.
  std::vector<std::string> list(std::string_view folder, std::string_view ending) const;

  // The same as find(), but only in the mod's own installed folders.
  std::optional<FoundFile> find_mods_own(std::string_view name) const;
  // The paths to watch for a loose file of that name to come, change or go there.
  std::vector<std::filesystem::path> places_of_mods_own(std::string_view name) const;

  // One line for each place, in the order of the search.
  std::vector<std::string> describe() const;

  // The mod's library, or baseq2's if the mod has none for any platform. Only loose, installed files count.
  // One for another platform is returned when there is no other, so that the loader can say what it is.
  Result<FoundFile> find_game_library() const;

 private:
  struct Place {
    std::filesystem::path path;
    Provenance provenance;
    bool in_mod_folder;
    std::shared_ptr<const Archive> archive;
  };

  void add_folder(const std::filesystem::path& folder, bool in_mod_folder,
                  const std::function<void(std::string_view)>& warn);
  std::vector<const Place*> order(ModData mod_data) const;
  std::optional<FoundFile> find_in(const Place& place, const std::string& name) const;
  std::vector<std::string> list_in(const Place& place, const std::string& folder) const;
  std::optional<FoundFile> best_library(bool in_mod_folder) const;
  bool is_installed(const std::filesystem::path& real) const;
  bool is_mod_written(const std::filesystem::path& real) const;

  GameFolders folders_;
  std::vector<Place> installed_;
  Place mod_data_;
  Tape* tape_;
};

}  // namespace bulkhead
