#pragma once

#include "shared/console/preference_cvars.h"

namespace bulkhead {

class ModuleSettings : PreferenceCvars {
 public:
  using PreferenceCvars::PreferenceCvars;

  const Cvar& enabled = number("cl_csqc", "1", 0, 1, "Whether a mod's client module is run.");
  const Cvar& timeout =
      number("cl_csqc_timeout", "2000", 100, 3600000,
             "Milliseconds without a frame on time after which a client module counts as hung.");
  const Cvar& width =
      number("vid_conwidth", "320", 0, 1 << 15, "The screen's width for a client module.", kCvarNoSet);
  const Cvar& height =
      number("vid_conheight", "240", 0, 1 << 15, "The screen's height for a client module.", kCvarNoSet);
};

}  // namespace bulkhead
