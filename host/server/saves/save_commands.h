#pragma once

#include "host/server/match/orders.h"
#include "shared/console/console.h"

namespace bulkhead {

// save, load, listsaves and delsave.
void declare_save_commands(Console& console, Services& services, Match& match, Orders& orders);

}  // namespace bulkhead
