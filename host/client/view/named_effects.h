#pragma once

#include "host/client/view/particles.h"
#include "shared/abi/particle_effects.h"

namespace bulkhead::view {

// For a client module. Any effect will do at a point and along a trail.
void start_particles(const ParticleOrder& order, double time, Particles& particles);

}  // namespace bulkhead::view
