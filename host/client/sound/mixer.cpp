#include "host/client/sound/mixer.h"

#include <algorithm>

#include "host/client/sound/music_tracks.h"
#include "shared/base/text.h"

namespace bulkhead {

Mixer::Mixer(const SoundSettings& settings, const AssetSource& assets, SoundBank::Limits limits)
    : settings_(settings), assets_(assets), bank_(assets, limits) {}

void Mixer::begin_level() {
  stop_sounds();
  bank_.clear();
}

void Mixer::play(const SoundPlay& sound) {
  SharedRecording recording = bank_.find(sound.sound);
  if (recording == nullptr) return;
  const std::scoped_lock lock(mutex_);
  channels_.play(sound, std::move(recording));
}

void Mixer::update(const Listener& listener, std::span<const SoundLoop> loops,
                   const std::function<Vec3(int)>& origin_of) {
  const float volume = volume_of(settings_.volume);
  std::unique_lock lock(mutex_);
  channels_.place(listener, origin_of, volume);
  loops_.place(listener, loops, volume);
  stream_.set_volume(volume);
  music_.set_volume(volume_of(settings_.music_volume));
  const std::optional<Error> damage = music_.source != nullptr ? music_.source->take_error() : std::nullopt;
  lock.unlock();
  if (damage) assets_.warn(damage->message);
}

void Mixer::stop_sounds() {
  const std::scoped_lock lock(mutex_);
  channels_.stop();
  loops_.stop();
  stream_.stop(fading_);
}

void Mixer::play_music(std::string_view track) {
  const Result<std::string> found = find_music(assets_, track);
  if (!found) assets_.warn(found.error().message);
  const std::string path = found ? *found : "";
  if (path == music_path_) return;

  music_path_ = path;
  {
    const std::scoped_lock lock(mutex_);
    music_.stop(fading_);
  }
  if (path.empty()) return;
  if (const Status started = start_music(path); !started) assets_.warn(started.error().message);
}

Status Mixer::start_music(const std::string& path) {
  Result<Bytes> content = assets_.read(path);
  if (!content) return content.error();
  Result<OggFile> file = OggFile::open(*std::move(content));
  if (!file) return fail("{}: {}", printable(path), file.error().message);
  const std::scoped_lock lock(mutex_);
  music_.start(std::make_shared<MusicSource>(path, *std::move(file)), volume_of(settings_.music_volume));
  return kOk;
}

void Mixer::stream(std::span<const std::int16_t> samples, int rate, int channels) {
  if (!SoundFormat{rate, channels}.is_playable()) return;
  const std::scoped_lock lock(mutex_);
  if (stream_.source == nullptr || stream_.source->rate() != rate) {
    stream_.stop(fading_);
    stream_.start(std::make_shared<QueueSource>(rate), volume_of(settings_.volume));
  }
  stream_.source->push(samples, channels);
}

void Mixer::mix(std::span<Stereo> output) {
  std::ranges::fill(output, Stereo{});
  const std::scoped_lock lock(mutex_);
  for (std::size_t done = 0; done < output.size(); done += kMixBlock) {
    const std::span<Stereo> block = output.subspan(done, std::min(kMixBlock, output.size() - done));
    channels_.add_to(block);
    loops_.add_to(block);
    music_.add_to(block);
    stream_.add_to(block);
    fading_.add_to(block);
  }
  limiter_.apply(output);
}

float Mixer::volume_of(const Cvar& cvar) const {
  const bool muted = !settings_.enable.is_on() || (!focused_ && settings_.mute_unfocused.is_on());
  return muted ? 0 : cvar.number();
}

}  // namespace bulkhead
