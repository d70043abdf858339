#include "host/server/clients/find_player.h"

#include "shared/base/text.h"

namespace bulkhead {

Result<Client*> find_player(const Roster& roster, const std::string& who) {
  const std::optional<int> slot = parse_number<int>(who);
  std::vector<Client*> exact, alike;
  for (Client* client : roster.players()) {
    if (slot ? number(client->slot) == slot : client->name == who) exact.push_back(client);
    if (!slot && equal_ignoring_case(client->name, who)) alike.push_back(client);
  }
  const std::vector<Client*>& found = exact.empty() ? alike : exact;
  if (found.empty())
    return fail("no player {} {}; `status` lists them", slot ? "has the number" : "is called", who);
  if (found.size() > 1)
    return fail("{} players are called {}; give the number that `status` shows", found.size(), who);
  return found.front();
}

}  // namespace bulkhead
