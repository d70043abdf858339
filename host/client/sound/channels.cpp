#include "host/client/sound/channels.h"

#include <algorithm>
#include <tuple>

#include "host/client/sound/hearing.h"

namespace bulkhead {
namespace {

// NaN gives 0.
float up_to(float most, float value) { return value > 0 ? std::min(value, most) : 0; }

}  // namespace

void Channels::play(const SoundPlay& request, SharedRecording recording) {
  if (waiting_.size() >= kMaxWaiting) return;
  const auto delay = static_cast<std::int64_t>(up_to(kMaxDelay, request.delay) * kMixRate);
  waiting_.push_back({request, std::move(recording), delay});
}

void Channels::place(const Listener& listener, const std::function<Vec3(int)>& origin_of, float volume) {
  listener_ = listener;
  const auto gain_of = [&](const SoundPlay& request) {
    const float level = up_to(1, request.volume) * volume;
    if (!has_place(request)) return Stereo{level, level};
    const Vec3 origin = request.origin ? *request.origin : origin_of(request.entity);
    return gains_at(listener, origin, falloff_of(request.attenuation)) * level;
  };
  for (Waiting& sound : waiting_) sound.gain = gain_of(sound.request);
  for (Playing& sound : playing_) sound.voice.glide_to(gain_of(sound.request));
}

void Channels::stop() {
  for (Playing& sound : playing_) fading_.add(std::move(sound.voice));
  playing_.clear();
  waiting_.clear();
}

void Channels::add_to(std::span<Stereo> mix) {
  const auto is_due = [](const Waiting& sound) { return sound.gain && sound.frames_left <= 0; };
  for (const Waiting& sound : waiting_) {
    if (is_due(sound) && make_room_for(sound)) start(sound);
  }
  std::erase_if(waiting_, is_due);
  for (Waiting& sound : waiting_) {
    if (sound.gain) sound.frames_left -= std::ssize(mix);
  }

  for (Playing& sound : playing_) sound.voice.add_to(mix);
  std::erase_if(playing_, [](const Playing& sound) { return sound.voice.has_ended(); });
}

// When all channels are busy, Quake II drops the sound that is nearest its end, but never the listener's own
// for someone else's. Here one that is out of earshot goes before that.
bool Channels::make_room_for(const Waiting& sound) {
  const SoundPlay& request = sound.request;
  auto dropped = std::ranges::find_if(playing_, [&](const Playing& other) {
    return request.channel != 0 && other.request.entity == request.entity &&
           other.request.channel == request.channel;
  });
  if (dropped == playing_.end()) {
    if (playing_.size() < kMaxPlaying) return true;
    const auto is_protected = [&](const Playing& other) { return is_own(other.request) && !is_own(request); };
    dropped = std::ranges::min_element(playing_, {}, [&](const Playing& other) {
      return std::tuple(is_protected(other), !other.voice.is_silent(), other.source->seconds_left());
    });
    if (is_protected(*dropped) || *sound.gain == Stereo{}) return false;
  }
  fading_.add(std::move(dropped->voice));
  playing_.erase(dropped);
  return true;
}

void Channels::start(const Waiting& sound) {
  const auto source = std::make_shared<RecordingSource>(
      sound.recording, RecordingSource::Options{.loop_start = sound.recording->loop_start,
                                                .as_mono = has_place(sound.request)});
  playing_.push_back({sound.request, source, Voice(source, *sound.gain)});
}

}  // namespace bulkhead
