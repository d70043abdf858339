#pragma once

#include "host/client/files/game_files.h"
#include "host/client/hud/hud.h"
#include "host/client/play/companion.h"
#include "host/client/play/output.h"
#include "host/client/play/settings.h"
#include "host/client/sound/audio.h"
#include "host/client/view/view_settings.h"

namespace bulkhead {

// What every session draws on.
struct Facilities {
  Output& output;
  const PlaySettings& settings;
  const ViewSettings& view_settings;
  GameFiles& files;
  Hud& hud;
  Audio& audio;
  Renderer* renderer;  // Never null. vid_restart replaces it.
  std::uint64_t seed;
  Time now{};  // Of the event or the frame being handled.
  Tape& tape = Tape::none();
  Companion* companion = &Companion::none();
};

// One turn of the main loop, in seconds.
struct Tick {
  float real = 0;
  float time_scale = 1;

  float game() const { return real * time_scale; }
};

}  // namespace bulkhead
