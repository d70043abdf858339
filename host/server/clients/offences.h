#pragma once

#include <map>
#include <string>

#include "host/core/intensity.h"
#include "shared/console/tokens.h"

namespace bulkhead {

// The faults of the mod's that one connection has brought about.
class Offences {
 public:
  // By what the fault cost the other players.
  enum class Weight { kHitch = 1, kSetback = 2 };

  void add(Weight weight, Time now);
  // Moves fail many to a frame, and a player needs time to step out of whatever causes it.
  bool counts_failed_move(Time now);
  bool earn_a_kick(Time now) { return strikes_.count(now) >= kStrikesToKick; }

  // The same words are blocked once they have failed twice. After a setback, the command is with any words.
  void note_failure_of(const Words& command, Weight weight);
  bool blocks(const Words& command) const;

  // Whether a player caused a rollback is a guess. From the second on it is put to the test: their commands
  // wait out the time that was undone, and if the fault comes even so, it is not put down to them.
  void note_suspicion(Duration undone, Time now);
  bool is_on_trial(Time now) const { return now < trial_ends_at_; }

 private:
  static constexpr int kStrikesToKick = 5;

  Intensity strikes_{std::chrono::minutes(5)};
  Time next_move_counts_at_{}, trial_ends_at_{};
  bool was_suspected_ = false;
  std::map<std::string, int> failures_;  // In lower case.
};

}  // namespace bulkhead
