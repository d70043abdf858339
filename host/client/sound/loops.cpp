#include "host/client/sound/loops.h"

#include <algorithm>

#include "host/client/sound/hearing.h"

namespace bulkhead {

void Loops::place(const Listener& listener, std::span<const SoundLoop> loops, float volume) {
  const std::map<SoundId, Stereo> gains = audible(listener, loops);
  const auto has_stopped = [&](const auto& entry) { return !gains.contains(entry.first); };
  for (auto& entry : voices_) {
    if (has_stopped(entry)) fading_.add(std::move(entry.second));
  }
  std::erase_if(voices_, has_stopped);

  for (const auto& [id, gain] : gains) {
    if (!voices_.contains(id)) voices_.emplace(id, voice_for(bank_.find(id)));
    voices_.at(id).glide_to(gain * volume);
  }
}

std::map<SoundId, Stereo> Loops::audible(const Listener& listener, std::span<const SoundLoop> loops) const {
  std::map<SoundId, Stereo> gains;
  for (const SoundLoop& loop : loops) {
    const Stereo gain = gains_at(listener, loop.origin, kLoopFalloff);
    if (gain == Stereo{} || bank_.find(loop.sound) == nullptr) continue;
    Stereo& sum = gains[loop.sound];
    sum = {std::min(sum.left + gain.left, 1.F), std::min(sum.right + gain.right, 1.F)};
  }
  const auto loudness = [](const auto& entry) { return entry.second.left + entry.second.right; };
  while (gains.size() > kMaxPlaying) gains.erase(std::ranges::min_element(gains, {}, loudness));
  return gains;
}

// It starts in the middle of the sound, and so from silence. Quake II repeats a steady sound from its first
// frame, whatever its cue says.
Voice Loops::voice_for(const SharedRecording& recording) const {
  const std::size_t start = frames_mixed_ * recording->format.rate / kMixRate % recording->frames();
  const RecordingSource::Options options{.start = start, .loop_start = 0, .as_mono = true};
  return {std::make_shared<RecordingSource>(recording, options), Stereo{}};
}

void Loops::stop() { place({}, {}, 0); }

void Loops::add_to(std::span<Stereo> mix) {
  for (auto& [id, voice] : voices_) voice.add_to(mix);
  frames_mixed_ += mix.size();
}

}  // namespace bulkhead
