// The levels of a campaign that can be returned to, and where the mod keeps its part of them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "host/supervisor/inputs.h"

namespace bulkhead {

struct Mod;

// The engine's part of a level that the mod has written.
struct Visit {
  std::int32_t map_checksum = 0;
  std::string writer;  // As stamp_of() gives it.
  std::vector<input::Configstring> configstrings;
  std::vector<int> open_portals;
};

// By the names of the mod's files.
using Unit = std::map<std::string, Visit>;

inline constexpr std::string_view kGameFile = "game.ssv", kLevelEnding = ".sav";
std::string level_file(std::string_view map);
// Where the mod is told that such a file is.
std::string path_for_mod(const Mod& mod, std::string_view file);

// Stands for a library at its address. Many mods can read only what they wrote under the same stamp.
std::string stamp_of(std::string_view fingerprint, std::uint64_t placement);
std::string stamp_of(const Mod& mod);

}  // namespace bulkhead
