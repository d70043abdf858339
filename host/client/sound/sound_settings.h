#pragma once

#include "shared/console/preference_cvars.h"

namespace bulkhead {

// The cvars of sound, each declared here and nowhere else.
class SoundSettings : PreferenceCvars {
 public:
  using PreferenceCvars::PreferenceCvars;

  // Up to 2, which Q2PRO's configs hold.
  const Cvar& enable =
      number("s_enable", "1", 0, 2,
             "0 is silence, and leaves the audio device alone at the start and at snd_restart.");
  const Cvar& volume = number("s_volume", "0.7", 0, 1, "The volume of sounds and cinematics, from 0 to 1.");
  const Cvar& music_volume = number("ogg_volume", "0.5", 0, 1, "The volume of music, from 0 to 1.");
  const Cvar& mute_unfocused =
      number("s_mute_unfocused", "1", 0, 1, "Whether the game is silent while another window has the focus.");
  const Cvar& buffer = number(
      "s_buffer", "10", 2, 100,
      "Milliseconds of sound that are mixed at a time; raise it if sound crackles. It needs snd_restart.");
};

}  // namespace bulkhead
