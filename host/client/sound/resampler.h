#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/client/sound/stereo.h"

namespace bulkhead {

// Brings a stream of frames to kMixRate through a windowed sinc filter, which keeps out the false tones that
// repeating or blending samples would add. The output is not delayed: it starts with the first input frame.
class Resampler {
 public:
  // `rate` must be playable.
  explicit Resampler(int rate);

  // Room for the input that the next `frames` of output need. Fill it, and then call convert().
  std::span<Stereo> input_for(std::size_t frames);
  void convert(std::span<Stereo> output);
  // How many input frames it takes for one to pass right through.
  std::size_t reach() const;

 private:
  struct Filter;
  static const Filter& filter_for(int rate);

  const Filter* filter_;
  std::uint64_t rate_;
  std::uint64_t position_ = 0;  // Of the next output's first tap in `input_`, times kMixRate.
  std::vector<Stereo> input_;
};

}  // namespace bulkhead
