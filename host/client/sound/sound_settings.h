#pragma once

#include "shared/console/cvar_table.h"

namespace bulkhead {

// The cvars of sound, each declared here and nowhere else.
class SoundSettings {
  CvarTable& table_;

  const Cvar& preference(const char* name, const char* initial, const char* help, double low = 0,
                         double high = 1) {
    return table_.declare({.name = name,
                           .initial = initial,
                           .help = help,
                           .flags = kCvarArchive,
                           .check = number_between(low, high)});
  }

 public:
  explicit SoundSettings(CvarTable& table) : table_(table) {}

  // Up to 2, which Q2PRO's configs hold.
  const Cvar& enable =
      preference("s_enable", "1",
                 "0 is silence, and leaves the audio device alone at the start and at snd_restart.", 0, 2);
  const Cvar& volume = preference("s_volume", "0.7", "The volume of sounds and cinematics, from 0 to 1.");
  const Cvar& music_volume = preference("ogg_volume", "0.5", "The volume of music, from 0 to 1.");
  const Cvar& mute_unfocused =
      preference("s_mute_unfocused", "1", "Whether the game is silent while another window has the focus.");
  const Cvar& buffer = preference(
      "s_buffer", "10",
      "Milliseconds of sound that are mixed at a time; raise it if sound crackles. It needs snd_restart.", 2,
      100);
};

}  // namespace bulkhead
