#pragma once

#include "host/server/access/bans.h"
#include "host/server/clients/roster.h"
#include "shared/console/console.h"

namespace bulkhead {

// addban, delban, listbans and kickban; addblackhole, delblackhole and listblackholes.
void declare_ban_commands(Console& console, Bans& bans, Roster& roster);

}  // namespace bulkhead
