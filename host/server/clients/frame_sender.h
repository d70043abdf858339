#pragma once

#include "host/server/clients/roster.h"
#include "host/server/clients/view.h"

namespace bulkhead {

// Runs frames, and sends each client its view of them.
//
// A client predicts its own movement from the last packet that the server acknowledged. So a packet
// acknowledges only what had arrived when its frame was started: a move that is acknowledged but has not run
// snaps the player back.
class FrameSender {
 public:
  FrameSender(Services& services, Match& match, Roster& roster)
      : services_(services), match_(match), roster_(roster) {}

  // The match must be playing, and its game process free.
  void start_frame();
  // Once that step's effects have been applied.
  void send_frame();

  // Keeps alive the connections that have had no frame just now.
  void send_keepalives(bool frame_was_sent);

 private:
  void send_frame_to(Client& client);
  const Frame* base_for(const Client& client) const;
  void add_extras(Client& client, const Frame& frame);

  Services& services_;
  Match& match_;
  Roster& roster_;
  View view_;
  Writer body_, spill_;
};

}  // namespace bulkhead
