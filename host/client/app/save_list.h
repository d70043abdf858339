#pragma once

#include "host/client/files/game_files.h"
#include "host/client/menu/context.h"

namespace bulkhead {

// The newest first.
std::vector<ListedSave> saves_of_all_games(const GameFiles& files);

}  // namespace bulkhead
