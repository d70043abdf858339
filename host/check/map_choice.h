#pragma once

#include "host/server/settings.h"

namespace bulkhead {

// A map for the game that is set: one with starts for the mode of play, and the mod's own before the base
// game's. The name is safe between quotes in a command.
Result<std::string> choose_map(const Settings& settings);

}  // namespace bulkhead
