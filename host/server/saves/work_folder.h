// The host's dealings with save/current in moddata, where the mod writes and reads its part of a save. The
// mod or its package may have put anything there, so no link is followed and only regular files are read.
#pragma once

#include "host/core/files/game_folders.h"
#include "host/server/saves/savegame.h"

namespace bulkhead {

// All but the levels that are not of `unit`. Folders within it are left out.
Result<Savegame::Files> read_work_folder(const GameFolders& folders, const Unit& unit);

// While no game process runs, since its quota would not hear of it.
void clear_work_folder(const GameFolders& folders);

// What moddata would hold without it.
std::uint64_t bytes_beside_work_folder(const GameFolders& folders);

}  // namespace bulkhead
