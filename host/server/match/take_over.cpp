#include "host/server/match/take_over.h"

#include <algorithm>

#include "shared/abi/state.h"

namespace bulkhead {
namespace {

constexpr int kDefaultClients = 8;
constexpr int kCoopClients = 4;

}  // namespace

Status listen(Services& services) {
  Network& network = services.network;
  if (!services.settings.wants_socket()) {
    network.close();
    return kOk;
  }
  const Network::Endpoint wanted = services.settings.next_endpoint();
  if (network.endpoint() == wanted) return kOk;

  Status opened = network.listen(wanted);
  if (opened) {
    for (const Address& address : network.addresses()) services.log.line("Listening on {}", address.text());
  } else if (const std::optional<Network::Endpoint>& kept = network.endpoint()) {
    services.cvars.force(services.settings.ip, kept->host);
    services.cvars.force(services.settings.port, std::to_string(kept->port));
  }
  return opened;
}

int settle_rules(Services& services) {
  const Settings& settings = services.settings;
  const bool coop = settings.coop.is_on();
  if (!settings.is_dedicated() && !coop && !settings.deathmatch.is_on()) {
    services.cvars.force(settings.maxclients, "1");
    return 1;
  }
  if (coop == settings.deathmatch.is_on()) services.cvars.force(settings.deathmatch, coop ? "0" : "1");

  int clients = std::min(settings.maxclients.integer(), coop ? kCoopClients : kMaxClients);
  if (clients <= 1) clients = coop ? kCoopClients : kDefaultClients;
  const bool left_by_single_player = !settings.is_dedicated() && settings.maxclients.integer() == 1;
  if (settings.maxclients.integer() != clients && !left_by_single_player) {
    services.log.line("maxclients cannot be \"{}\"{}, so it is {}", settings.maxclients.value,
                      coop ? " in coop" : "", clients);
  }
  services.cvars.force(settings.maxclients, std::to_string(clients));
  return clients;
}

}  // namespace bulkhead
