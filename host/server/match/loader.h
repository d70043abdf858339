#pragma once

#include "host/server/clients/roster.h"
#include "host/server/match/match.h"

namespace bulkhead {

// Takes the match to the level of its plan, one step of the game process at a time, with clients waiting. It
// follows orders and knows nothing of faults: after one, the Director starts it again.
//
//   change_level()  ->  kLeaving  ----------------+
//                                                  +->  kSpawning  ->  [kRestoring]  ->  kIdle, and playing
//   boot()          ->  kBooting  ----------------+
//   shut_down()     ->  kShuttingDown  ->  kIdle, with no game process
class Loader {
 public:
  enum class Stage { kIdle, kLeaving, kShuttingDown, kBooting, kSpawning, kRestoring };

  Loader(Services& services, Match& match, Roster& roster, Launcher& launcher);

  Stage stage() const { return stage_; }

  // In the running game process, which must be free.
  void change_level(bool new_unit);
  void shut_down();
  // In a fresh game process, and from the plan's save if that suits the build and the rules.
  Status boot();
  void drop_unsuitable_save();

  // The step that it last sent has completed. An error says what the mod did wrong, as Fault::how does.
  Status step_completed();

  // Ends the game process, whatever it is doing.
  void abandon();

 private:
  void enter(Stage stage, std::vector<Input> inputs);
  void settle_frame_rate();
  void announce_layers();
  void spawn();
  const Visit* recall_visit();
  void restore(const Visit& visit);
  void begin_play();

  Services& services_;
  Match& match_;
  Roster& roster_;
  Launcher& launcher_;
  const Cvar& no_reload_;
  Stage stage_ = Stage::kIdle;

  bool new_unit_ = false;
  std::vector<std::string> layers_;  // As last announced.
};

}  // namespace bulkhead
