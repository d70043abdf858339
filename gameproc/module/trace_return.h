// The two calls between engine and mod that return a struct: gi.trace, and the mod's callback in pmove_t.
//
// On i386 the caller pushes the address for the result. Today's compilers have the callee pop that word, and
// some of the 1990s left it to the caller. If the two sides disagree, the stack is four bytes off after each
// call. On x86-64 there is one way, and these functions add nothing.
#pragma once

#include "gameproc/module/cvar_mirror.h"
#include "shared/abi/game.h"
#include "shared/movement/pmove.h"

namespace bulkhead {

using TraceFunction = decltype(GameImport::trace);

// What to give a build as gi.trace. It calls `trace`, and returns in the way that each call site expects, or
// as sv_game_trace_return says. `cvars` must outlive the build.
TraceFunction trace_for_mod(TraceFunction trace, const CvarMirror& cvars);

// As move_player, with a callback that returns in either way.
void move_mods_player(Pmove& move, const MoveRules& rules);

}  // namespace bulkhead
