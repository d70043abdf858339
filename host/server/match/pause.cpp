#include "host/server/match/pause.h"

#include <fmt/core.h>

#include <utility>

namespace bulkhead {

void Pause::set(bool on) {
  on_ = on;
  call_off_steps("game_pause was given");
}

void Pause::step(int frames, CommandBuffer::Hold asker) {
  frames_left_ = frames;
  asker_ = std::move(asker);
}

void Pause::frame_started() {
  if (wants_frame()) frames_left_--;
}

void Pause::settle() {
  if (!wants_frame()) asker_.reset();
}

void Pause::call_off_steps(std::string_view why) {
  if (wants_frame())
    asker_->print(fmt::format("game_step: {}, with {} of the frames still to run\n", why, frames_left_));
  frames_left_ = 0;
  asker_.reset();
}

}  // namespace bulkhead
