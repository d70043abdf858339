#pragma once

#include "host/client/play/session.h"
#include "host/client/session/demo_file.h"

namespace bulkhead {

// Plays a demo. What its server stuffed is not run, though a client module may read it.
class DemoSession final : public Session {
 public:
  // One that is `timed` draws each of its frames once, as fast as it can, and prints the rate at the end.
  DemoSession(Facilities& facilities, std::string name, Bytes file, bool timed)
      : Session(facilities), name_(std::move(name)), demo_(std::move(file)), timed_(timed) {}

  void advance(Tick tick) override;
  GameSigns signs() const override { return {.paused = paused_}; }

  bool timed() const { return timed_; }
  void toggle_pause() { paused_ = !paused_; }
  // Null unless it is a server's demo.
  DemoCamera* camera() { return demo_.camera(); }

 private:
  void on_message(const ServerMessage& message, ByteView as_sent) override;
  void on_frame() override { frames_read_++; }

  void read_frame();
  void finish();

  std::string name_;
  DemoReader demo_;
  bool timed_, paused_ = false;
  int frames_read_ = 0, frames_drawn_ = 0;
  Time first_drawn_at_{};
};

}  // namespace bulkhead
