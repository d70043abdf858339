#pragma once

#include "host/server/match/director.h"
#include "shared/console/console.h"

namespace bulkhead {

// Savegames: the commands, and the autosave.
class Saves {
 public:
  Saves(Console&, Services&, Match&, Roster&, Orders&, Director&) {}

  // Of the match's game process, after its effects.
  void note_step(const Step&) {}
  // Starts what is due, if it can. Returns whether anything changed.
  bool advance() { return false; }
  Time deadline() const { return kNever; }
};

}  // namespace bulkhead
