// What is settled from the cvars between one game's end and the next one's start.
#pragma once

#include "host/server/services.h"

namespace bulkhead {

// Listens where the cvars say, unless it does already. If it cannot, it stays where it is, and the cvars say
// so. A listen server's cvars may say nowhere.
Status listen(Services& services);

// Makes deathmatch, coop and maxclients agree, as mods expect, and returns the last. With neither of the
// first two, a listen server is for a single player.
int settle_rules(Services& services);

}  // namespace bulkhead
