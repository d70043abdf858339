#pragma once

#include <functional>
#include <vector>

#include "host/client/sound/audio.h"
#include "host/client/sound/sources.h"

namespace bulkhead {

// The sounds that were started by play(). Each waits for the next place(), which says how loud it is, and
// then for its delay. Only then does it take a channel, and cut off another.
class Channels {
 public:
  static constexpr std::size_t kMaxPlaying = 48, kMaxWaiting = 256;
  static constexpr float kMaxDelay = 10;  // In seconds.

  explicit Channels(FadingVoices& fading) : fading_(fading) {}

  void play(const SoundPlay& request, SharedRecording recording);
  void place(const Listener& listener, const std::function<Vec3(int)>& origin_of, float volume);
  void stop();
  void add_to(std::span<Stereo> mix);

 private:
  struct Waiting {
    SoundPlay request;
    SharedRecording recording;
    std::int64_t frames_left;
    std::optional<Stereo> gain{};
  };
  struct Playing {
    SoundPlay request;
    std::shared_ptr<const RecordingSource> source;
    Voice voice;
  };

  bool is_own(const SoundPlay& request) const { return request.entity == listener_.entity; }
  bool has_place(const SoundPlay& request) const { return !is_own(request) && request.attenuation > 0; }
  bool make_room_for(const Waiting& sound);
  void start(const Waiting& sound);

  FadingVoices& fading_;
  Listener listener_;
  std::vector<Waiting> waiting_;
  std::vector<Playing> playing_;
};

}  // namespace bulkhead
