// Small things that stand over the view.
#pragma once

#include "host/client/hud/painter.h"
#include "host/client/hud/picture_catalogue.h"

namespace bulkhead {

// The game's picture for a `shape` from 1 to 3, or else a drawn one. Any other shape is none.
void draw_crosshair(const Painter& painter, PictureCatalogue& pictures, int shape);
void draw_pause_sign(const Painter& painter);
void draw_connection_sign(const Painter& painter);

// Frames a second, averaged over long enough to be read.
class FrameCounter {
 public:
  void add_frame(Duration took);
  void draw(const Painter& painter) const;

 private:
  Duration elapsed_{};
  int frames_ = 0;
  double rate_ = 0;  // 0 until enough frames have been counted.
};

}  // namespace bulkhead
