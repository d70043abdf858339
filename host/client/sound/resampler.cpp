#include "host/client/sound/resampler.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace bulkhead {

// The weights of the input frames around an output frame, for each of the places between two of them where it
// can fall. For input that is faster than the output, the filter is stretched, which lowers its cut-off to
// what the output can carry.
struct Resampler::Filter {
  explicit Filter(double stretch)
      : highest_rate(kMixRate * stretch),
        taps(static_cast<std::size_t>(16 * stretch)),
        phases(static_cast<std::size_t>(640 / stretch)) {
    for (std::size_t phase = 0; phase < phases; phase++) {
      const double centre = static_cast<double>(lead()) + static_cast<double>(phase) / phases;
      double sum = 0;
      for (std::size_t tap = 0; tap < taps; tap++) {
        const double distance = tap - centre;
        sum += weights.emplace_back(sinc(distance / stretch) * blackman(distance / taps));
      }
      // So that a steady level stays steady.
      for (float& weight : std::span(weights).last(taps)) weight /= sum;
    }
  }

  static double sinc(double x) {
    return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
  }
  // For x from -0.5 to 0.5.
  static double blackman(double x) {
    return 0.42 + 0.5 * std::cos(2 * std::numbers::pi * x) + 0.08 * std::cos(4 * std::numbers::pi * x);
  }
  // The taps before the centre.
  std::size_t lead() const { return taps / 2 - 1; }

  double highest_rate;
  std::size_t taps, phases;
  std::vector<float> weights;
};

const Resampler::Filter& Resampler::filter_for(int rate) {
  static const std::array kFilters{Filter(1), Filter(1.5), Filter(2), Filter(4), Filter(8)};
  return *std::find_if(kFilters.begin(), kFilters.end() - 1,
                       [rate](const Filter& filter) { return rate <= filter.highest_rate; });
}

Resampler::Resampler(int rate) : filter_(&filter_for(rate)), rate_(rate), input_(filter_->lead()) {}

std::size_t Resampler::reach() const { return filter_->taps; }

std::span<Stereo> Resampler::input_for(std::size_t frames) {
  const std::size_t held = input_.size();
  input_.resize(std::max(held, (position_ + frames * rate_) / kMixRate + filter_->taps));
  return std::span(input_).subspan(held);
}

void Resampler::convert(std::span<Stereo> output) {
  const std::size_t taps = filter_->taps;
  for (Stereo& frame : output) {
    const Stereo* const input = &input_[position_ / kMixRate];
    const float* const weights = &filter_->weights[position_ % kMixRate * filter_->phases / kMixRate * taps];
    // Two sums, which the processor can work on side by side.
    Stereo even, odd;
    for (std::size_t tap = 0; tap < taps; tap += 2) {
      even = even + input[tap] * weights[tap];
      odd = odd + input[tap + 1] * weights[tap + 1];
    }
    frame = even + odd;
    position_ += rate_;
  }
  input_.erase(input_.begin(), input_.begin() + static_cast<std::ptrdiff_t>(position_ / kMixRate));
  position_ %= kMixRate;
}

}  // namespace bulkhead
