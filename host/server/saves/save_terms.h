// What a save takes from the game that made it, and asks of the game that loads it.
#pragma once

#include "host/server/match/mod.h"
#include "host/server/saves/savegame.h"

namespace bulkhead {

// The latched cvars that any mod may set. A save can hold no others, whoever wrote it.
Savegame::Texts cvars_to_save(const CvarTable& cvars);
// The save's, and those that choose the kind of game.
Savegame::Texts cvars_to_load(const Savegame& save, const CvarTable& cvars, const Settings& settings);

void record_build(Savegame& save, const Mod& mod);
// An inner library counts once the mod has opened it. The error names the library that differs.
Status check_build(const Savegame& save, const Mod& mod);
// Has the save pass for that build's own, on the word of whoever loads it.
void pass_off_as(Savegame& save, const Mod& mod);

}  // namespace bulkhead
