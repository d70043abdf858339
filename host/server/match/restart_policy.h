#pragma once

#include "host/core/intensity.h"

namespace bulkhead {

// Decides what follows a fault that has cost the level, so that a mod which cannot run does not keep the
// server and its players spinning.
class RestartPolicy {
 public:
  struct Circumstances {
    bool loading;       // The level never began, or nobody can enter it.
    bool provoked;      // By a player, a command or another process, rather than by the mod's own frame.
    int frames_played;  // On the level, since it was last loaded, at 10 a second.
    bool has_fallback;  // Another level or build has worked before.
  };

  struct Decision {
    bool fall_back;
    Duration delay;
  };

  Decision decide(const Circumstances& fault, Time now);

  // The admin or the mod has chosen another level.
  void forgive();

 private:
  int strikes_ = 0;  // Faults in a row that came too soon or too often.
  Intensity restarts_{std::chrono::minutes(10)}, provoked_restarts_{std::chrono::minutes(1)};
};

}  // namespace bulkhead
