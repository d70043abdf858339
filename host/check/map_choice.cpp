#include "host/check/map_choice.h"

#include <algorithm>

#include "host/server/match/map_file.h"

namespace bulkhead {
namespace {

constexpr std::string_view kMapEnding = ".bsp";
constexpr std::size_t kMostMapsListed = 4096, kMostMapsTried = 64;

// Whether `map` would take it as it stands, and not as a chain or a spawn point.
bool is_plain_map_name(const std::string& name) {
  const Result<MapRequest> request = MapRequest::parse(name);
  return request && request->name == name;
}

}  // namespace

Result<std::string> choose_map(const Settings& settings) {
  const SearchPath files(settings.next_folders(), [](std::string_view) {});
  std::vector<std::string> names = files.list("maps", kMapEnding);
  names.resize(std::min(names.size(), kMostMapsListed));
  std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
    const Result<FoundFile> file = files.find("maps/" + name);
    return file && file->in_mod_folder;
  });
  names.resize(std::min(names.size(), kMostMapsTried));

  const std::string_view start = settings.coop.is_on() ? "info_player_coop" : "info_player_deathmatch";
  std::optional<std::string> second_best;
  for (std::string& name : names) {
    name.resize(name.size() - kMapEnding.size());
    if (!is_plain_map_name(name)) continue;
    const auto map = MapFile::load(files, name, settings.map_override_path.value);
    if (!map) continue;
    if ((*map)->entities.find(start) != std::string::npos) return name;
    if (!second_best) second_best = name;
  }
  if (second_best) return *second_best;
  return fail("the game {} in {} has no map that loads; add one to its maps folder, or name one with +map",
              files.folders().game, files.folders().basedir.string());
}

}  // namespace bulkhead
