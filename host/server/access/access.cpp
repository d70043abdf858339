#include "host/server/access/access.h"

#include "host/server/access/ban_commands.h"

namespace bulkhead {

Access::Access(Console& console, Services& services, Match& match, Roster& roster)
    : bans(services),
      throttle(services, roster),
      admission(services, roster, bans, throttle),
      conduct(services, match, roster),
      welcome(console, services),
      services_(services) {
  declare_ban_commands(console, bans, roster);
}

void Access::sweep() {
  if (!started_at_) started_at_ = services_.now;
  conduct.sweep();
}

}  // namespace bulkhead
