#pragma once

#include <string_view>

#include "shared/console/command_buffer.h"

namespace bulkhead {

// The admin's hold on game time, and the frames that are let through it.
class Pause {
 public:
  bool is_on() const { return on_; }
  // Calls off any frames that have yet to start.
  void set(bool on);

  // While it is on, and not stepping. `asker` is held until the frames have run.
  void step(int frames, CommandBuffer::Hold asker);
  bool is_stepping() const { return asker_ != nullptr; }
  bool wants_frame() const { return frames_left_ > 0; }

  void frame_started();
  // Whenever no frame is running.
  void settle();
  // Lets the asker go, and tells them `why` if that leaves frames out.
  void call_off_steps(std::string_view why);

 private:
  bool on_ = false;
  int frames_left_ = 0;
  CommandBuffer::Hold asker_;
};

}  // namespace bulkhead
