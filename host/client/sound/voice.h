#pragma once

#include <memory>
#include <span>
#include <vector>

#include "host/client/sound/resampler.h"
#include "host/client/sound/stereo.h"

namespace bulkhead {

// The most frames that are mixed at once, and so how exactly a sound's delay is kept: about a millisecond.
inline constexpr std::size_t kMixBlock = 64;

// Frames at a rate of their own.
class Source {
 public:
  virtual ~Source() = default;

  virtual int rate() const = 0;
  // Gives the number filled, which is fewer only at the end.
  virtual std::size_t read(std::span<Stereo> frames) = 0;
};

// One thing that is being heard: a sound, a loop, the music or a film. Its gain glides, since a step would
// click.
class Voice {
 public:
  // It starts at `gain` at once, which keeps the attack of a sound sharp.
  Voice(std::shared_ptr<Source> source, Stereo gain);

  void glide_to(Stereo gain) { target_ = gain; }
  // At most kMixBlock frames.
  void add_to(std::span<Stereo> mix);

  bool has_ended() const { return frames_past_end_ >= resampler_.reach(); }
  bool has_begun() const { return has_begun_; }
  bool is_silent() const { return gain_ == Stereo{}; }

 private:
  std::shared_ptr<Source> source_;
  Resampler resampler_;
  Stereo gain_, target_;
  bool has_begun_ = false;
  std::size_t frames_past_end_ = 0;
};

// Voices that were cut off, for the few milliseconds that they take to fade.
class FadingVoices {
 public:
  // One that has not been heard is dropped, so nothing piles up while there is no device.
  void add(Voice voice);
  void add_to(std::span<Stereo> mix);

 private:
  std::vector<Voice> voices_;
};

}  // namespace bulkhead
