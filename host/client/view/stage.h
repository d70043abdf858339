#pragma once

#include "host/client/view/camera.h"
#include "host/client/view/explosions.h"
#include "host/client/view/lingering.h"
#include "host/client/view/links.h"
#include "host/client/view/speaker.h"
#include "host/client/view/tracks.h"
#include "host/client/view/wardrobe.h"

namespace bulkhead::view {

// All that the tables of effects act on.
struct Stage {
  Stage(const LevelState& state, Renderer& renderer, Audio& audio, const AssetSource& assets,
        const ViewSettings& preferences, std::uint64_t seed)
      : level(state),
        settings(preferences),
        random(seed),
        wardrobe(state.configstrings, renderer, assets, preferences),
        speaker(state.configstrings, audio, assets, seed + 1),
        tracks(state.baselines),
        particles(seed + 2) {}

  // Where an entity is drawn.
  Vec3 origin_of(int entity) {
    return entity == camera.entity ? camera.body : tracks[entity].origin_at(share);
  }

  const LevelState& level;
  const ViewSettings& settings;
  Random random;
  Wardrobe wardrobe;
  Speaker speaker;
  Tracks tracks;
  Particles particles;
  Explosions explosions;
  Links links;
  Lingering lingering;

  // The moment that is being drawn.
  double time = 0;
  float share = 1;
  Camera camera;
};

}  // namespace bulkhead::view
