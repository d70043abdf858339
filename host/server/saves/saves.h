#pragma once

#include <future>

#include "host/server/clients/roster.h"
#include "host/server/match/orders.h"
#include "shared/console/console.h"

namespace bulkhead {

// Makes the match's saves, one at a time, and declares the commands. A save takes three stages:
//
//   a checkpoint  ->  a step in which the mod writes its files  ->  packing and storing, on a thread
//
// If the step fails, recovery leaves the writing out, and that is all that it costs. Loading is an order like
// `map`.
class Saves {
 public:
  Saves(Console& console, Services& services, Match& match, Roster& roster, Orders& orders);
  Saves(const Saves&) = delete;
  Saves& operator=(const Saves&) = delete;

  // Of the match's game process, after its effects.
  void note_step(const Step& step);
  // Starts what is due, if it can. Returns whether anything changed.
  bool advance();
  Time deadline() const;

 private:
  struct Storing {
    SaveRequest request;
    std::future<Status> outcome;
  };

  Status check_state(const SaveRequest& request) const;
  bool has_checkpoint();
  void ask_mod(const SaveRequest& request);
  Result<Savegame> collect(const SaveRequest& request, const Step& step) const;
  SaveRequest take_first();
  void conclude(const SaveRequest& request, const Status& outcome);

  Services& services_;
  Match& match_;
  Roster& roster_;
  const Cvar& autosave_;

  int checkpoints_tried_ = 0;
  std::optional<ProcessId> asked_;  // That is writing the first of the match's due saves.
  std::optional<Storing> storing_;
};

}  // namespace bulkhead
