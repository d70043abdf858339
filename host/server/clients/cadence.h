#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "shared/protocol/wire.h"

namespace bulkhead {

// Which of the game's frames a client is sent, and by what numbers. A level has `divisor` frames in each
// tenth of a second. The first of them, the key frame, goes to every client, under a number that the client's
// own divisor divides.
class Cadence {
 public:
  // Ten frames a second.
  explicit Cadence(int divisor = 1) : divisor_(divisor), stride_(divisor) {}

  int stride() const { return stride_; }
  int fps() const { return kUsualFps * divisor_ / stride_; }
  bool takes(std::int32_t frame) const { return frame % stride_ == 0; }
  std::int32_t number_of(std::int32_t frame) const { return frame / stride_ + offset_; }

  // The highest rate that divides the game's and is at most `fps`, which is 0 for any.
  void ask_for(int fps) { wanted_ = fps; }
  // For a client that has had no frame.
  void restart() {
    stride_ = divisor_;
    offset_ = 0;
  }
  // Takes that up after `frame`. Numbers go on rising, with a small gap at most. False if nothing was asked
  // for.
  bool grant(std::int32_t frame) {
    if (!wanted_) return false;
    const int wanted = *std::exchange(wanted_, std::nullopt);
    int own = wanted == 0 ? divisor_ : std::clamp(wanted / kUsualFps, 1, divisor_);
    while (divisor_ % own != 0) own--;
    if (divisor_ / own == stride_) return true;
    const std::int32_t last = number_of(frame);
    stride_ = divisor_ / own;
    const std::int32_t lacking = last - frame / stride_;
    offset_ = lacking + (own - lacking % own) % own;
    return true;
  }

 private:
  int divisor_, stride_;
  std::int32_t offset_ = 0;
  std::optional<int> wanted_;
};

}  // namespace bulkhead
