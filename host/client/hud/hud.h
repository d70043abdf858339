// All that is drawn flat in the game's own font and pictures. A frame is draw_status() and draw_messages(),
// or draw_loading(), or neither, and then draw_overlays(). Times are real, not the game's.
#pragma once

#include "host/client/hud/chat_line.h"
#include "host/client/hud/console_screen.h"
#include "host/client/hud/graphs.h"
#include "host/client/hud/layout.h"
#include "host/client/hud/loading_screen.h"
#include "host/client/hud/messages.h"
#include "host/client/hud/settings.h"
#include "host/client/hud/signs.h"

namespace bulkhead {

class Bindings;

struct GameSigns {
  bool paused = false;
  bool connection_lost = false;
};

struct StatusParts {
  bool crosshair = true, status_bar = true;
  bool layouts = true;  // The scoreboard and the inventory.
};

class Hud {
 public:
  Hud(CvarTable& cvars, const AssetSource& assets, const Bindings& bindings, Completer completer);

  ConsoleScreen& console() { return console_; }
  ChatLine& chat() { return chat_; }
  Graphs& graphs() { return graphs_; }

  // Goes with each Renderer::begin_level().
  void begin_level(Time now);
  void centre_print(std::string_view text, Time now);
  void notice(std::string_view text, Time now) { notices_.show(text, now); }
  // Once a frame, with the time since the last: for the counter and the graph.
  void add_frame(Duration took);

  void draw_status(const HudTarget& target, const LevelState& level, StatusParts parts);
  // The centre print, recent lines, chat line and signs.
  void draw_messages(const HudTarget& target, GameSigns signs);
  void draw_loading(const HudTarget& target, const LoadingScreen& screen) const;
  // The graphs, frame counter, console and notices. With `console_fills`, the console is all there is to see.
  void draw_overlays(const HudTarget& target, bool console_fills = false);

  // With the status bar's units.
  Painter game_painter(const HudTarget& target) const;

 private:
  Painter console_painter(const HudTarget& target) const;

  HudSettings settings_;
  PictureCatalogue pictures_;
  const Bindings& bindings_;
  Layouts layouts_;
  ConsoleScreen console_;
  ChatLine chat_;
  CentrePrint centre_;
  Notices notices_;
  FrameCounter counter_;
  Graphs graphs_;
};

}  // namespace bulkhead
