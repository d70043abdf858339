#include "host/client/sound/sources.h"

#include <algorithm>

#include "shared/base/text.h"

namespace bulkhead {

std::size_t RecordingSource::read(std::span<Stereo> frames) {
  const int channels = recording_->format.channels;
  const std::size_t end = recording_->frames();
  std::size_t filled = 0;
  for (; filled < frames.size(); filled++) {
    if (position_ == end) {
      if (!options_.loop_start) break;
      position_ = *options_.loop_start;
    }
    const Stereo frame = stereo_from(&recording_->samples[position_++ * channels], channels);
    const float middle = (frame.left + frame.right) / 2;
    frames[filled] = options_.as_mono ? Stereo{middle, middle} : frame;
  }
  return filled;
}

std::size_t MusicSource::read(std::span<Stereo> frames) {
  const int channels = file_.format().channels;
  std::size_t filled = 0;
  while (filled < frames.size()) {
    samples_.resize((frames.size() - filled) * channels);
    const Result<std::size_t> count = file_.read(samples_);
    if (!count) {
      error_ = fail("{}: {}; the music stops", printable(path_), count.error().message);
      break;
    }
    for (std::size_t i = 0; i < *count; i += channels) frames[filled++] = stereo_from(&samples_[i], channels);
    frames_since_rewind_ += *count / channels;
    if (*count == samples_.size()) break;

    // Starting again has a cost, so a track of under a quarter of a second plays once.
    if (frames_since_rewind_ < static_cast<std::size_t>(rate()) / 4) break;
    file_.rewind();
    frames_since_rewind_ = 0;
  }
  return filled;
}

std::size_t QueueSource::read(std::span<Stereo> frames) {
  // When the queue runs dry, the level sinks to nothing, since a drop would click.
  const auto sink = [](float level) { return level - std::clamp(level, -0.01F, 0.01F); };
  for (Stereo& frame : frames) {
    if (queue_.empty()) {
      last_ = {sink(last_.left), sink(last_.right)};
    } else {
      last_ = queue_.front();
      queue_.pop_front();
    }
    frame = last_;
  }
  return frames.size();
}

void QueueSource::push(std::span<const std::int16_t> samples, int channels) {
  const std::size_t count = std::min(samples.size() / channels, kMaxSeconds * rate_ - queue_.size());
  for (std::size_t i = 0; i < count; i++) queue_.push_back(stereo_from(&samples[i * channels], channels));
}

}  // namespace bulkhead
