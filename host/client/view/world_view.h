// Turns what a server has told into a picture and sounds.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "host/client/session/level_state.h"
#include "host/client/sound/audio.h"
#include "host/client/view/view_settings.h"
#include "renderer/api/renderer.h"
#include "shared/abi/particle_effects.h"
#include "shared/math/bounds.h"
#include "shared/media/asset_source.h"
#include "shared/protocol/entity_set.h"
#include "shared/protocol/server_reader.h"

namespace bulkhead {

// What a client module changes of the engine's own picture and sound.
struct ViewOverrides {
  struct Loop {
    std::string sound;
    Vec3 origin;
  };

  EntitySet replaced;  // These are still heard, but not seen.
  std::optional<Listener> listener;
  std::vector<Loop> loops;
  std::map<std::uint8_t, std::string> light_styles;
};

// Made for each level, after Renderer::begin_level() and Audio::begin_level(), since it keeps their ids. It
// may be made in mid-level. Any call may come at any time, also before loading is done.
class WorldView {
 public:
  // In a scene. The lights that are kept are the nearest.
  static constexpr std::size_t kMaxEntities = 2048, kMaxLights = 32;
  static void keep_nearest_lights(Scene& scene);

  WorldView(const LevelState& level, Renderer& renderer, Audio& audio, const AssetSource& assets,
            const ViewSettings& settings, std::uint64_t seed);
  ~WorldView();

  // The bounds of the map's models, from model 0. With them, a door sounds from its point nearest to the
  // listener; without, from its origin, which for most doors is the map's.
  void set_inline_bounds(std::vector<Bounds> bounds);

  // Registers one more of the level's assets. Returns whether any are left.
  bool load_some();
  float progress() const;  // From 0 to 1.

  void configstring_changed(int index);
  // LevelState::frame is new.
  void frame_arrived();
  void take(const TempEntity& effect);
  void take(const svc::MuzzleFlash& flash);
  void take(const SoundStart& sound);
  void take(const ParticleOrder& order);

  // Fills all of `scene` but its lists.
  void aim(const Moment& moment, Rect viewport, Scene& scene);
  // Starts what was taken since the last call, fills all of `scene`, and calls Audio::update().
  void compose(const Moment& moment, Rect viewport, Scene& scene, const ViewOverrides& overrides = {});

  // These are for a client module's views, after compose().
  void show_own_body(Scene& scene);
  // Gives the entity the level's model of that index. kPlayerModel is that of the player in `slot`.
  void dress(SceneEntity& entity, std::uint8_t index, std::uint8_t slot);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace bulkhead
