#include "host/server/match/level.h"

namespace bulkhead {

Level::Level(std::shared_ptr<const MapFile> map_file, int max_clients, float air_accelerate)
    : file(std::move(map_file)), portals(map()) {
  configstrings.set(kCsName, file->name);
  configstrings.set(kCsAirAccelerate, fmt::format("{:g}", air_accelerate));
  configstrings.set(kCsMaxClients, std::to_string(max_clients));
  configstrings.set(kCsMapChecksum, std::to_string(file->digest.get().checksum));
  configstrings.set(kCsModels + 1, "maps/" + file->name + ".bsp");
  for (int i = 1; i < map().model_count(); i++) configstrings.set(kCsModels + 1 + i, fmt::format("*{}", i));
  snapshot.players.resize(max_clients);
}

std::vector<input::Configstring> Level::list_configstrings() const {
  std::vector<input::Configstring> list;
  for (int i = 0; i < kMaxConfigstrings; i = configstrings.after(i)) {
    if (!configstrings[i].empty()) list.push_back({i, std::string(configstrings[i])});
  }
  return list;
}

Visit Level::save(std::string writer) const {
  Visit saved{file->digest.get().checksum, std::move(writer), list_configstrings(), {}};
  for (int portal = 0; portal < map().portal_count(); portal++) {
    if (portals.is_open(portal)) saved.open_portals.push_back(portal);
  }
  return saved;
}

void Level::restore(const Visit& saved) {
  configstrings = {};
  for (const input::Configstring& each : saved.configstrings) configstrings.set(each.index, each.text);
  portals = AreaPortals(map());
  for (const int portal : saved.open_portals) portals.set(portal, true);
}

void Level::make_baselines() {
  baselines = {};
  for (const Snapshot::Entity& entity : snapshot.entities) {
    WireEntity& baseline = baselines[entity.state.number] = entity.state;
    baseline.event = 0;
  }
}

}  // namespace bulkhead
