#pragma once

#include "host/daemon/console/line_editor.h"
#include "host/server/overview.h"
#include "shared/console/console.h"

namespace bulkhead {

// Finishes the last word of `typed` as far as all that could stand there agree: a command, an alias, a cvar,
// or what the command takes. Whatever a player or a mod has called a thing, it stays one word.
Completion complete(std::string_view typed, const Console& console, const Overview& server);

}  // namespace bulkhead
