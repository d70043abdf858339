#pragma once

#include "host/server/clients/roster.h"

namespace bulkhead {

// Lets a dedicated server that nobody is using sleep: no frames run, so neither process has anything to do.
// The mod sees no gap, since its clock is the count of frames.
class Dormancy {
 public:
  Dormancy(Services& services, Match& match, Roster& roster)
      : services_(services), match_(match), roster_(roster) {}

  // Something has happened whose consequences the mod may need frames to play out.
  void stir() { stirred_at_ = services_.now; }
  // After each event, before a frame may start. `has_errands` keeps it awake, but does not count as use.
  void advance(bool has_errands);

  // With or without a map.
  bool is_asleep() const { return asleep_; }

 private:
  bool is_in_use() const;

  Services& services_;
  Match& match_;
  Roster& roster_;
  Time stirred_at_{}, loaded_at_{};
  bool asleep_ = false;

  const Cvar& delay_ = services_.cvars.declare(
      {.name = "sv_sleep_after",
       .initial = "5",
       .help = "Seconds without a client or a command after which a dedicated server stops running frames, "
               "until the next comes; 0 for never. A new level runs for three times as long.",
       .check = number_between(0, 86400)});
  const Cvar& with_bots_ =
      services_.cvars.declare({.name = "sv_sleep_with_bots",
                               .initial = "0",
                               .help = "Whether a server that has only the mod's bots on it sleeps too.",
                               .check = number_between(0, 1)});
};

}  // namespace bulkhead
