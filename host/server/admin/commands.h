// The server's console commands, each declared once with its help.
#pragma once

#include "host/server/match/director.h"
#include "host/server/reload/reloader.h"
#include "shared/console/console.h"

namespace bulkhead {

// map, gamemap, killserver and sv.
void declare_match_commands(Console& console, const Services& services, Match& match, Orders& orders,
                            const Director& director);

// status, kick, say, stuff, stuffall, dumpuser and serverinfo.
void declare_player_commands(Console& console, Services& services, Match& match, Roster& roster);

// game_status.
void declare_status_command(Console& console, Services& services, Match& match, const Reporter& reporter);

// game_debug, game_pause and game_step.
void declare_debug_commands(Console& console, Match& match, const Roster& roster, const Launcher& launcher);

// game_reload, game_revert, game_restart, game_rewind and game_inspect.
void declare_reload_commands(Console& console, const Settings& settings, Match& match, Reloader& reloader);

// exec and path.
void declare_file_commands(Console& console, Match& match);

// Has a config run before the rest of `buffer`. One that the mod could have written or brought along in an
// archive runs with the mod's rights, whoever asks for it. `rights` are the asker's.
Status exec_config(const SearchPath& files, const FoundFile& file, Rights rights, CommandBuffer& buffer);

}  // namespace bulkhead
