#pragma once

#include "host/server/clients/roster.h"

namespace bulkhead {

// By number or by name, as the admin's commands take it. A number is always a slot, so that a player cannot
// pass a kick on to another by choosing a name.
Result<Client*> find_player(const Roster& roster, const std::string& who);

}  // namespace bulkhead
