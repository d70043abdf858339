#pragma once

#include "shared/console/console.h"

namespace bulkhead {

// Fixes what a server may have the client's console do, and with it a config from a mod's archive. Call it
// once all commands and cvars are declared; one that is added later is closed until it is listed.
void limit_server_rights(Console& console);

}  // namespace bulkhead
