#pragma once

#include "shared/protocol/client_messages.h"
#include "shared/protocol/player_delta.h"

namespace bulkhead {

// What a client of a later protocol has said that it does not need.
class Wishes {
 public:
  void take(const SettingMessage& setting);

  bool wants_gibs() const { return !no_gibs_; }
  bool wants_footsteps() const { return !no_footsteps_; }
  // Keeps those fields of `player` as they are in `base` that the client would not look at, so they are not
  // sent.
  void leave_out(WirePlayer& player, const WirePlayer& base, const Dialect& dialect) const;

 private:
  int no_gun_ = 0;
  bool no_blend_ = false, recording_ = false, no_gibs_ = false, no_footsteps_ = false, no_prediction_ = false;
};

}  // namespace bulkhead
