#pragma once

#include "shared/abi/edict.h"
#include "shared/world/map.h"

namespace bulkhead {

// Fills in the fields of an edict that follow from its position and shape: size, s.solid, absmin, absmax, and
// its clusters and areas.
void place_edict(Edict& edict, const Map& map);

}  // namespace bulkhead
