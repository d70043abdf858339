// What a mod is asked in order to come to a plan's level, by the Loader and on trial.
#pragma once

#include "host/server/match/match.h"

namespace bulkhead {

// With the plan's save, if it has one.
std::vector<Input> inputs_to_boot(const Plan& plan, int slots);
std::vector<Input> inputs_to_spawn(const Plan& plan, const Level& level, float air_accelerate);
std::vector<Input> inputs_to_restore(const Plan& plan, const Visit& visit, int frame_divisor);

}  // namespace bulkhead
