#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "host/core/files/search_path.h"
#include "shared/media/asset_source.h"

namespace bulkhead {

// The client's view of the disk: one game at a time, with the bundled game behind it, so that there is always
// a font and a palette. What a mod has written is never part of it.
class GameFiles final : public AssetSource {
 public:
  struct Roots {
    std::filesystem::path basedir, homedir, bundled_basedir;
    std::filesystem::path real_homedir{};  // As in GameFolders.
  };

  GameFiles(Roots roots, std::function<void(std::string_view)> warn, Tape& tape = Tape::none());
  ~GameFiles() override;

  // Empty means baseq2. Refuses a name that is not one plain folder's, since a server chooses it. The game
  // need not be installed. The bundled game is taken from its own place unless basedir has it.
  Status select(std::string_view game);
  // With the basedir that the selected game is taken from.
  const GameFolders& folders() const;
  const SearchPath& search_path() const;
  // After an archive has been downloaded.
  void rescan();

  // Only assets and demos are there, which is told by the ending of the name and of any link's target.
  // Configs and the like are read through search_path().
  bool has(std::string_view name) const override;
  Result<Bytes> read(std::string_view name) const override;
  void warn(std::string_view text) const override;
  // Leaves out what only the bundled game lends.
  bool has_own(std::string_view name) const;

  // Where the selected game's downloads, demos and screenshots go: HOMEDIR/GAME/NAME. Refuses a name that
  // leads elsewhere or into moddata.
  Result<std::filesystem::path> place_for(std::string_view name) const;

  // The games that have a library, the bundled one first.
  std::vector<std::string> playable_games() const;
  // A game's files under `folder`, at any depth, that end in `ending`. They are sorted, and named from that
  // folder without the ending.
  std::vector<std::string> list(std::string_view game, std::string_view folder,
                                std::string_view ending) const;

 private:
  struct Parts;

  SearchPath scan(GameFolders folders) const;
  std::vector<std::string> find_games() const;

  std::unique_ptr<Parts> parts_;
};

}  // namespace bulkhead
