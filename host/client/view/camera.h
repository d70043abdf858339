// The player's own view: where the eye is, how wide it sees, and the weapon before it.
#pragma once

#include "host/client/session/level_state.h"
#include "host/client/view/view_settings.h"
#include "renderer/api/scene.h"
#include "shared/math/angles.h"

namespace bulkhead::view {

struct Camera {
  int entity = -1;  // The player's own, if there is one.
  Vec3 body;        // Its origin, which prediction may have put ahead of the server's.
  Vec3 eye, angles;
  Basis basis{};
  float fov = 90;         // Across a 4:3 picture.
  float weapon_side = 1;  // 1 on the right, -1 on the left, 0 in the middle.
  SceneEntity weapon;     // All but its model.

  // After a teleport, nothing is taken from the frame before.
  static Camera at(const Moment& moment, const LevelState& level, const ViewSettings& settings,
                   bool teleported);
};

// A style is a letter for each frame, over and over: "a" is dark and "m" is normal.
float brightness(std::string_view style, double time);

// Sets all that a scene has besides its lists.
void frame_scene(const Camera& camera, const LevelState& level, const ViewSettings& settings, Rect viewport,
                 double time, Scene& scene);

}  // namespace bulkhead::view
