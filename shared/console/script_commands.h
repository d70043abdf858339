#pragma once

#include "shared/console/console.h"

namespace bulkhead {

// toggle, inc, dec, reset, vstr and if, which configs for Q2PRO and Yamagi Quake II use. What they read from
// a cvar keeps its author's rights, as through a $macro.
void declare_script_commands(Console& console);

}  // namespace bulkhead
