#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace bulkhead {

inline constexpr std::string_view kBaseGame = "baseq2";
inline constexpr std::string_view kBundledGame = "arena";
inline constexpr std::string_view kModDataName = "moddata";

// What stands in for homedir in a dry run, and for granted folders.
inline std::filesystem::path dry_homedir(const std::filesystem::path& scratch) { return scratch / "home"; }
inline std::filesystem::path dry_grants(const std::filesystem::path& scratch) { return scratch / "granted"; }

// Where a game lives. Both paths are absolute. Either may be missing from the disk, and they may be the same.
struct GameFolders {
  std::filesystem::path basedir;
  std::filesystem::path homedir;
  std::string game;  // One folder's name, in any letter case; "baseq2" for the base game.
  // While a scratch folder stands in for homedir, the real one. It is only read, and moddata there is not.
  std::filesystem::path real_homedir{};

  bool is_base_game() const;

  // HOMEDIR/NAME, then BASEDIR/NAME, each folder once, spelt as the disk has them now.
  std::vector<std::filesystem::path> installed(std::string_view name) const;

  // Whether any of those exists.
  bool has(std::string_view name) const;

  // HOMEDIR/MOD/moddata, the only place that the mod can write to. It may not exist yet.
  std::filesystem::path mod_data() const;
  bool can_write_mod_data() const;
};

}  // namespace bulkhead
