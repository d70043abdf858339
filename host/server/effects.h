#pragma once

#include "host/server/clients/roster.h"

namespace bulkhead {

// Carries out what the mod did in a step that completed. Its console commands go to `mod_commands`.
void apply_effects(const Step& step, Services& services, Match& match, Roster& roster,
                   CommandBuffer& mod_commands);

}  // namespace bulkhead
