#pragma once

#include "shared/base/time.h"

namespace bulkhead {

// Decides what follows a fault, so that a mod which cannot run does not keep the server and its players
// spinning.
class RestartPolicy {
 public:
  struct Circumstances {
    bool loading;       // The level never began.
    bool provoked;      // By a player or a command, rather than by the mod's own frame.
    int frames_played;  // On the level, since it was last loaded.
    bool has_fallback;  // Another level or build has worked before.
  };

  struct Decision {
    bool fall_back;
    Duration delay;
  };

  Decision decide(const Circumstances& fault);

  // The admin or the mod has chosen another level.
  void forgive() { strikes_ = 0; }

 private:
  int strikes_ = 0;  // Faults in a row that came too soon.
};

}  // namespace bulkhead
