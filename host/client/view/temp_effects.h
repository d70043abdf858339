// What each type of temp entity looks and sounds like.
#pragma once

#include "host/client/view/stage.h"
#include "shared/protocol/temp_entity.h"

namespace bulkhead::view {

// Does nothing for an unknown type, or for a place that the protocol could not have told.
void start_temp_effect(const TempEntity& told, Stage& stage);
void preload_temp_effects(Speaker& speaker);

}  // namespace bulkhead::view
