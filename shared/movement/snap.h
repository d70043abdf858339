// Between the floats that a move is worked out in and the eighths of a unit that the network carries.
#pragma once

#include "shared/movement/body.h"

namespace bulkhead::movement {

// For a player whom the mod has put somewhere: moves the state and the body to a free spot within an eighth,
// if there is one.
void settle(Body& body);

// Stores the body's velocity and position in the state. If no rounding of the position is free, the state
// keeps the one that it has.
void snap(Body& body);

}  // namespace bulkhead::movement
