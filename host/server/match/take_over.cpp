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
  if (coop == settings.deathmatch.is_on()) services.cvars.force(settings.deathmatch, coop ? "0" : "1");

  int clients = std::min(settings.maxclients.integer(), coop ? kCoopClients : kMaxClients);
  if (clients <= 1) clients = coop ? kCoopClients : kDefaultClients;
  if (settings.maxclients.integer() != clients) {
    services.log.line("maxclients cannot be \"{}\"{}, so it is {}", settings.maxclients.value,
                      coop ? " in coop" : "", clients);
  }
  services.cvars.force(settings.maxclients, std::to_string(clients));
  return clients;
}

}  // namespace bulkhead
