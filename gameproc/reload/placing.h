#pragma once

#include "gameproc/reload/scene.h"

namespace bulkhead {

// Gives every block its destination. One moves if its type has changed, or if the new build's Init made its
// counterpart larger. Also finds the scene's twins and renewed containers.
void place_blocks(Scene& scene);

// Whether the parts of a value make sense only together, so that all are taken from one build.
bool is_indivisible(const Shape& shape);

}  // namespace bulkhead
