// The ways in which a command changes a player's velocity, and moves them by it.
#pragma once

#include "shared/math/angles.h"
#include "shared/movement/body.h"

namespace bulkhead::movement {

// Before swimming or walking.
void apply_friction(Body& body);

void swim(Body& body, const Basis& view);

// On the ground, on a ladder or in the air.
void walk(Body& body, const Basis& heading, const MoveRules& rules);

// As a spectator, through walls.
void fly(Body& body, const Basis& view);

}  // namespace bulkhead::movement
