// What an entity gives off: trails, light and swarms for its effect bits, and sounds and sprays for its
// events.
#pragma once

#include "host/client/view/stage.h"
#include "shared/abi/appearance.h"

namespace bulkhead::view {

// Once for each frame that comes. It makes all the particles of the entity's last stretch, each at its own
// time.
void emit_particles(Track& track, Stage& stage);
// Once for each drawn frame.
void show_aura(const Track& track, Stage& stage, Scene& scene);

struct EventAt {
  EntityEvent event;
  int entity;
  Vec3 origin;
};

void start_event(const EventAt& what, Stage& stage);
void preload_events(Speaker& speaker);

}  // namespace bulkhead::view
