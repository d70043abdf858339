#pragma once

#include <map>

#include "host/client/sound/audio.h"
#include "host/client/sound/sound_bank.h"
#include "host/client/sound/voice.h"

namespace bulkhead {

// The entities' steady sounds. All that make the same sound share a voice. Each runs by the mixer's clock, as
// if it had always been playing, so one that comes and goes keeps its rhythm.
class Loops {
 public:
  static constexpr std::size_t kMaxPlaying = 32;  // The loudest.

  Loops(const SoundBank& bank, FadingVoices& fading) : bank_(bank), fading_(fading) {}

  void place(const Listener& listener, std::span<const SoundLoop> loops, float volume);
  void stop();
  void add_to(std::span<Stereo> mix);

 private:
  std::map<SoundId, Stereo> audible(const Listener& listener, std::span<const SoundLoop> loops) const;
  Voice voice_for(const SharedRecording& recording) const;

  const SoundBank& bank_;
  FadingVoices& fading_;
  std::map<SoundId, Voice> voices_;
  std::uint64_t frames_mixed_ = 0;
};

}  // namespace bulkhead
