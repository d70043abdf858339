#pragma once

#include "shared/movement/body.h"

namespace bulkhead::movement {

// Moves the body by its velocity for the whole command, sliding along what it hits and climbing
// steps.
void step_and_slide(Body& body);

}  // namespace bulkhead::movement
