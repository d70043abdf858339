#include "host/client/sound/music_tracks.h"

#include <vector>

#include "shared/base/text.h"

namespace bulkhead {

Result<std::string> find_music(const AssetSource& assets, std::string_view track) {
  const std::optional<int> number = parse_number<int>(track);
  if (track.empty() || (number && *number <= 0)) return std::string();

  std::vector<std::string> paths;
  if (number) {
    for (const char* prefix : {"", "track", "Track"})
      paths.push_back(fmt::format("music/{}{:02}.ogg", prefix, *number));
  } else {
    const std::string lowered = to_lower(track);
    paths.push_back(fmt::format("{}{}{}", lowered.starts_with("music/") ? "" : "music/", track,
                                lowered.ends_with(".ogg") ? "" : ".ogg"));
  }
  for (const std::string& path : paths) {
    if (assets.has(path)) return path;
  }
  return fail("{} was not found, so this level has no music", printable(paths.front()));
}

}  // namespace bulkhead
