#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "host/client/sound/audio.h"
#include "host/client/sound/channels.h"
#include "host/client/sound/limiter.h"
#include "host/client/sound/loops.h"
#include "host/client/sound/sound_bank.h"
#include "host/client/sound/sound_settings.h"

namespace bulkhead {

// All of sound but the device. Its only clock is the number of frames that mix() has been asked for.
//
// mix() may be called from a second thread, so that music goes on while a level loads. That thread never
// touches the cvars or the assets, and never waits for a file. Sounds start, and the cvars take effect, at
// update().
class Mixer final : public Audio {
 public:
  Mixer(const SoundSettings& settings, const AssetSource& assets, SoundBank::Limits limits = {});

  void begin_level() override;
  SoundId sound(std::string_view name) override { return bank_.load(name); }
  void play(const SoundPlay& sound) override;
  // `origin_of` must not call the mixer.
  void update(const Listener& listener, std::span<const SoundLoop> loops,
              const std::function<Vec3(int entity)>& origin_of) override;
  void stop_sounds() override;
  void play_music(std::string_view track) override;
  void stream(std::span<const std::int16_t> samples, int rate, int channels) override;

  void set_focus(bool focused) { focused_ = focused; }
  // The next frames at kMixRate, each within full scale.
  void mix(std::span<Stereo> output);

 private:
  // A voice that comes from no place, with the source that it plays.
  template <typename Kind>
  struct Track {
    std::shared_ptr<Kind> source;
    std::optional<Voice> voice;

    void start(std::shared_ptr<Kind> next, float volume) {
      source = std::move(next);
      voice.emplace(source, Stereo{volume, volume});
    }
    void set_volume(float volume) {
      if (voice) voice->glide_to({volume, volume});
    }
    void stop(FadingVoices& fading) {
      if (voice) fading.add(*std::move(voice));
      voice.reset();
      source.reset();
    }
    void add_to(std::span<Stereo> mix) {
      if (voice && !voice->has_ended()) voice->add_to(mix);
    }
  };

  float volume_of(const Cvar& cvar) const;
  Status start_music(const std::string& path);

  const SoundSettings& settings_;
  const AssetSource& assets_;
  SoundBank bank_;
  std::string music_path_;
  bool focused_ = true;

  std::mutex mutex_;  // For all that follows.
  FadingVoices fading_;
  Channels channels_{fading_};
  Loops loops_{bank_, fading_};
  Track<MusicSource> music_;
  Track<QueueSource> stream_;
  Limiter limiter_;
};

}  // namespace bulkhead
