#pragma once

#include "host/client/input/controls.h"
#include "host/client/play/facilities.h"
#include "host/client/session/connection.h"
#include "host/client/session/predictor.h"

namespace bulkhead {

// Steers the player through one level: sends the moves, and shows them before the server has answered.
class Pilot {
 public:
  Pilot(Facilities& facilities, Controls& controls, Connection& connection, const Map& map,
        const LevelState& level);

  struct Outlook {
    std::int32_t last_frame;  // To acknowledge.
    float light;              // Where the player stands; monsters overlook one in the dark.
  };

  // Fills in the moment's origin and angles.
  void advance(Tick tick, Outlook outlook, Moment& moment);
  // For each packet from the server, once it has been read.
  void packet_read(const Netchan::Incoming& packet, bool had_frame);

  PendingMoves pending_moves() const { return predictor_.pending(controls_.move_so_far()); }
  int misses() const { return misses_; }

 private:
  void send_move(Outlook outlook);

  Facilities& facilities_;
  Controls& controls_;
  Connection& connection_;
  const LevelState& level_;
  Predictor predictor_;
  std::array<Time, 256> sent_at_{};  // By packet, round and round.
  Time last_frame_at_{};
  int misses_ = 0;
};

}  // namespace bulkhead
