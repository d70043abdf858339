// What a player finds around them, and the posture that follows from it.
#pragma once

#include "shared/movement/body.h"

namespace bulkhead::movement {

// Ducks, or stands up if there is room. Sets the box and the height of the view.
void choose_posture(Body& body);

// Sets the ground entity and the depth in water, and starts the pause after a hard landing.
void sense_ground_and_water(Body& body);

// Notes a ladder ahead, and starts a jump out of the water at a bank. `forward` is the line of sight.
void sense_ladder_and_bank(Body& body, const Vec3& forward);

}  // namespace bulkhead::movement
