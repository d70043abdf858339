#pragma once

#include "shared/console/preference_cvars.h"

namespace bulkhead {

// The cvars of the status bar, the console and the overlays.
class HudSettings : PreferenceCvars {
 public:
  using PreferenceCvars::PreferenceCvars;

  const Cvar& scale =
      number("scr_scale", "0", 0, 16, "How many times the status bar is enlarged; 0 to suit the window.");
  const Cvar& console_scale =
      number("con_scale", "0", 0, 16, "How many times the console is enlarged; 0 to suit the window.");
  const Cvar& crosshair = number("crosshair", "1", 0, 3, "The crosshair's shape, from 1 to 3; 0 for none.");
  const Cvar& centre_time =
      number("scr_centertime", "2.5", 0, 60, "Seconds for which a message stays in the middle of the view.");
  const Cvar& recent_time =
      number("con_notifytime", "4", 0, 60, "Seconds for which new lines of the console show over the game.");
  const Cvar& show_fps = number("cl_showfps", "0", 0, 1, "Whether the frames drawn each second are shown.");
  const Cvar& graph = table_.declare(
      {.name = "scr_graph",
       .initial = "0",
       .help = "Whether frame time, the network, the mod's step time and gi.DebugGraph are graphed.",
       .check = number_between(0, 1)});
};

}  // namespace bulkhead
