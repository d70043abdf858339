#pragma once

#include "host/client/module/performer.h"

namespace bulkhead {

// Draws what a client module has ordered.
class DrawingPainter {
 public:
  // No more flat things are drawn once they have covered the screen this many times.
  static constexpr float kMostCoats = 64;

  struct Sources {
    const Drawing& drawing;
    const Performer& assets;
    const LevelState& level;
    const Scene& engines_scene;
    WorldView& view;
    Hud& hud;
  };

  // What was in the target's canvas is drawn first, and the last flat things are left in it.
  void paint(const Sources& sources, const HudTarget& target);

 private:
  class Pass;

  Scene scene_;  // It keeps its storage.
};

}  // namespace bulkhead
