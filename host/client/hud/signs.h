// Small things that stand over the view.
#pragma once

#include "host/client/hud/painter.h"
#include "shared/media/asset_source.h"

namespace bulkhead {

// Whether the game has pics/NAME, in any format that is read.
bool has_picture(const AssetSource& assets, std::string_view name);

// The game's picture for a `shape` from 1 to 3, or else a drawn one. Any other shape is none.
void draw_crosshair(const Painter& painter, const AssetSource& assets, int shape);
void draw_pause_sign(const Painter& painter, const AssetSource& assets);
void draw_connection_sign(const Painter& painter);

// Frames a second, averaged over long enough to be read.
class FrameCounter {
 public:
  void add_frame(Duration took);
  void draw(const Painter& painter) const;

 private:
  Duration elapsed_{};
  int frames_ = 0, rate_ = 0;
};

}  // namespace bulkhead
