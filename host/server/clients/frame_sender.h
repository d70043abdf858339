#pragma once

#include "host/server/clients/frame_encoder.h"
#include "host/server/clients/roster.h"

namespace bulkhead {

// Sends each client its view of each frame.
//
// A client predicts its own movement from the last packet that the server acknowledged. So a packet
// acknowledges only what had arrived when its frame was started: a move that is acknowledged but has not run
// snaps the player back.
class FrameSender {
 public:
  FrameSender(Services& services, Match& match, Roster& roster)
      : services_(services), match_(match), roster_(roster) {}

  // Notes what each client has sent so far, and returns the call that must end the step now being sent.
  input::RunFrame prepare_frame(Time due);
  // Once that step's effects have been applied.
  void send_frame();

  // Keeps alive the connections that have had no frame just now.
  void send_keepalives(bool frame_was_sent);

 private:
  void show_frame_to_encoders();
  void send_frame_to(Client& client);
  void write_custom(Client& client, Sight& sight, std::size_t room);
  void add_extras(Client& client, const Sight& sight, std::size_t room);

  Services& services_;
  Match& match_;
  Roster& roster_;
  View view_;
  std::array<std::unique_ptr<FrameEncoder>, kMostFps / kUsualFps + 1> encoders_;  // By stride.
  Writer body_, spill_, custom_;
  Time due_{};

  const Cvar& longest_hold_ =
      services_.cvars.declare({.name = "sv_frame_hold",
                               .initial = "2",
                               .help = "The most milliseconds for which a frame that is ready early waits, "
                                       "so that frames leave at an even pace.",
                               .check = number_between(0, 5)});
};

}  // namespace bulkhead
