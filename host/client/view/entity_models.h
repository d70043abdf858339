// What an entity is drawn as: a beam, or a model with its shell and the models that are linked to it.
#pragma once

#include "host/client/view/stage.h"

namespace bulkhead::view {

// The player's own entity is not shown.
void show_entity(const Track& track, Stage& stage, Scene& scene);
// For a view from elsewhere.
void show_own_body(Stage& stage, Scene& scene);
void show_weapon(Stage& stage, Scene& scene);

}  // namespace bulkhead::view
