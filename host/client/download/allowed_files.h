// The one list of what a server may put on the player's disk: assets, in the folders where the game keeps
// them. Nothing on it is run as a library, a config or a map's entities would be. A client module's
// bytecode is only interpreted, in the sandbox.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "host/client/download/download_settings.h"
#include "shared/base/result.h"

namespace bulkhead {

class Archive;
class SearchPath;

// The name with single forward slashes, if it is on the list. Such a name is one word in a command. Errors
// here give the cause alone.
Result<std::string> listed_asset(std::string_view name);
// The same, unless the player has turned its kind off.
Result<std::string> allowed_asset(std::string_view name, const DownloadSettings& settings);

// A plain .pak or .pkz, directly in the game's folder.
bool is_allowed_archive_name(std::string_view name);

// Refuses an archive that holds anything off the list, that unpacks to more than the limits, or that would
// hide a different file of the same game.
Status check_archive(const Archive& archive, const SearchPath& installed, const DownloadSettings& settings);

inline std::uint64_t mebibytes(const Cvar& limit) {
  return static_cast<std::uint64_t>(limit.integer()) << 20;
}

}  // namespace bulkhead
