// The language of status bars and scoreboards. A layout is words, parted by blanks or held in quotes:
//
//   xl xr xv N, yt yb yv N       Moves the pen: from an edge, or within 320 by 240 in the middle.
//   pic STAT, picn NAME          A picture.
//   num WIDTH STAT               A number in large digits; hnum, anum and rnum are health, ammo and armour.
//   string TEXT, cstring TEXT    Text, at the pen or centred in 320 from it; coloured with a 2 after the
//   name. stat_string STAT             The configstring that a stat names. client X Y SLOT SCORE PING
//   MINUTES, ctf X Y SLOT SCORE PING    A player's entry in a scoreboard. if STAT ... endif Skipped if the
//   stat is 0. They do not nest.
#pragma once

#include <string_view>

#include "host/client/hud/painter.h"
#include "host/client/hud/picture_catalogue.h"

namespace bulkhead {

struct LevelState;

// Runs layouts, which a server wrote. An unknown word or a bad index is skipped.
class Layouts {
 public:
  static constexpr std::size_t kMaxBytes = 4096;      // Of a layout; the rest is not read.
  static constexpr std::size_t kMaxLetters = 8192;    // That one layout draws.
  static constexpr std::size_t kMaxPictures = 1024;   // Different ones in a level; any more are not drawn.
  static constexpr std::size_t kMaxNewPictures = 32;  // In one call; the others wait for the next.
  static constexpr std::size_t kMaxPictureName = 80;

  explicit Layouts(const AssetSource& assets) : pictures_(assets) {}

  void begin_level() { pictures_.forget(); }
  void draw(const Painter& painter, const LevelState& level, std::string_view layout);

 private:
  class Run;

  PictureCatalogue pictures_;
};

}  // namespace bulkhead
