#include <fmt/format.h>

#include "host/monitor/pages.h"
#include "shared/base/json.h"

namespace bulkhead {
namespace {

std::string json_string_or_null(std::string_view text) { return text.empty() ? "null" : json_string(text); }

std::string players_of(const Roster& roster) {
  std::vector<std::string> players;
  for (const Client* client : roster.players()) {
    players.push_back(
        json_object({{"slot", fmt::to_string(static_cast<int>(client->slot))},
                     {"name", json_string(client->name)},
                     {"score", fmt::to_string(roster.frags_of(*client))},
                     {"ping_ms", client->spawned() ? fmt::to_string(client->frames.ping()) : "null"}}));
  }
  return json_array(players);
}

std::string crashes_of(const Reporter& reporter) {
  std::vector<std::string> crashes;
  for (const Reporter::Crash& crash : reporter.history())
    crashes.push_back(
        json_object({{"name", json_string(crash.name)}, {"count", fmt::to_string(crash.count)}}));
  return json_array(crashes);
}

}  // namespace

std::string status_page(const Server& server, Duration uptime) {
  const Glance glance(server);
  const Overview view = server.overview();
  const std::shared_ptr<const Mod>& mod = view.match.plan.mod;
  const std::string object = json_object(
      {{"version", json_string(BULKHEAD_VERSION)},
       {"state", json_string(facts_of(glance.condition).name)},
       {"healthy", fmt::to_string(facts_of(glance.condition).is_healthy)},
       {"uptime_seconds", fmt::to_string(std::chrono::floor<std::chrono::seconds>(uptime).count())},
       {"hostname", json_string(view.services.settings.hostname.value)},
       {"game", json_string_or_null(glance.game)},
       {"build", json_string_or_null(mod ? mod->fingerprint() : "")},
       {"map", json_string_or_null(glance.map)},
       {"slots", fmt::to_string(glance.slots)},
       {"players", players_of(view.roster)},
       {"crashes", crashes_of(view.reporter)}});
  return object + "\n";
}

}  // namespace bulkhead
