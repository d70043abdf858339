#pragma once

#include "shared/console/cvar_table.h"

namespace bulkhead {

// The cvars of the status bar, the console and the overlays.
class HudSettings {
  CvarTable& table_;

  const Cvar& preference(const char* name, const char* initial, double highest, const char* help) {
    return table_.declare({.name = name,
                           .initial = initial,
                           .help = help,
                           .flags = kCvarArchive,
                           .check = number_between(0, highest)});
  }

 public:
  explicit HudSettings(CvarTable& table) : table_(table) {}

  const Cvar& scale =
      preference("scr_scale", "0", 16, "How many times the status bar is enlarged; 0 to suit the window.");
  const Cvar& console_scale =
      preference("con_scale", "0", 16, "How many times the console is enlarged; 0 to suit the window.");
  const Cvar& crosshair = preference("crosshair", "1", 3, "The crosshair's shape, from 1 to 3; 0 for none.");
  const Cvar& centre_time =
      preference("scr_centertime", "2.5", 60, "Seconds for which a message stays in the middle of the view.");
  const Cvar& recent_time =
      preference("con_notifytime", "4", 60, "Seconds for which new lines of the console show over the game.");
  const Cvar& show_fps = preference("cl_showfps", "0", 1, "Whether the frames drawn each second are shown.");
  const Cvar& graph = table_.declare(
      {.name = "scr_graph",
       .initial = "0",
       .help = "Whether frame time, the network, the mod's step time and gi.DebugGraph are graphed.",
       .check = number_between(0, 1)});
};

}  // namespace bulkhead
