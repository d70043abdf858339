// Tells the host where the mod was when it died. That has to be written down by the dying process, since the
// host unwinds no stack. Each note is followed by the offer of a core dump.
#pragma once

#include "ipc/memory/board.h"
#include "shared/abi/edict.h"

namespace bulkhead {

// From now on, exit() and every signal of a crash write `note`. Both arguments must last as long as the
// process. `stack_base` is an address on the stack, above all of the mod's frames.
void prepare_crash_note(Board::Crash& note, const EdictArray& edicts, const void* stack_base);

// Moves that address, and returns the one before. The engine's frames have gaps with old pointers to edicts
// in them, which would make suspects of those.
const void* move_stack_base(const void* stack_base);

// For a fault that is no signal: notes where the caller is. The process must end soon after.
void write_crash_note();

}  // namespace bulkhead
