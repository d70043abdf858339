#include "host/client/sound/voice.h"

#include <algorithm>
#include <array>

namespace bulkhead {
namespace {

constexpr float kGlideSeconds = 0.008F;  // From silence to full volume.
constexpr std::size_t kMaxFading = 96;

float step_towards(float gain, float target) {
  constexpr float kStep = 1 / (kGlideSeconds * kMixRate);
  return std::clamp(target, gain - kStep, gain + kStep);
}

}  // namespace

Voice::Voice(std::shared_ptr<Source> source, Stereo gain)
    : source_(std::move(source)), resampler_(source_->rate()), gain_(gain), target_(gain) {}

void Voice::add_to(std::span<Stereo> mix) {
  has_begun_ = true;
  // What the source leaves unfilled is silence.
  const std::span<Stereo> input = resampler_.input_for(mix.size());
  frames_past_end_ += input.size() - (frames_past_end_ == 0 ? source_->read(input) : 0);

  std::array<Stereo, kMixBlock> block;
  resampler_.convert(std::span(block).first(mix.size()));
  for (std::size_t i = 0; i < mix.size(); i++) {
    gain_ = {step_towards(gain_.left, target_.left), step_towards(gain_.right, target_.right)};
    mix[i] = mix[i] + block[i] * gain_;
  }
}

void FadingVoices::add(Voice voice) {
  if (!voice.has_begun() || voice.is_silent() || voices_.size() >= kMaxFading) return;
  voice.glide_to({});
  voices_.push_back(std::move(voice));
}

void FadingVoices::add_to(std::span<Stereo> mix) {
  for (Voice& voice : voices_) voice.add_to(mix);
  std::erase_if(voices_, [](const Voice& voice) { return voice.is_silent(); });
}

}  // namespace bulkhead
