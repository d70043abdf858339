// The things that a voice can play.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "host/client/sound/voice.h"
#include "shared/media/ogg_file.h"
#include "shared/media/recording.h"

namespace bulkhead {

using SharedRecording = std::shared_ptr<const Recording>;

class RecordingSource final : public Source {
 public:
  struct Options {
    std::size_t start = 0;                    // In frames.
    std::optional<std::size_t> loop_start{};  // Without one, it plays once.
    bool as_mono = false;                     // For a sound that comes from a place.
  };

  RecordingSource(SharedRecording recording, const Options& options)
      : recording_(std::move(recording)), options_(options), position_(options.start) {}

  int rate() const override { return recording_->format.rate; }
  std::size_t read(std::span<Stereo> frames) override;
  // Until it ends or starts again.
  double seconds_left() const { return static_cast<double>(recording_->frames() - position_) / rate(); }

 private:
  SharedRecording recording_;
  Options options_;
  std::size_t position_;
};

// A track, decoded as it is played, over and over.
class MusicSource final : public Source {
 public:
  MusicSource(std::string path, OggFile file) : path_(std::move(path)), file_(std::move(file)) {}

  int rate() const override { return file_.format().rate; }
  std::size_t read(std::span<Stereo> frames) override;
  // Why it stopped early, once.
  std::optional<Error> take_error() { return std::exchange(error_, std::nullopt); }

 private:
  std::string path_;
  OggFile file_;
  std::vector<std::int16_t> samples_;
  std::size_t frames_since_rewind_ = 0;
  std::optional<Error> error_;
};

// Samples that arrive as they are needed. It never ends, but is silent while it has none.
class QueueSource final : public Source {
 public:
  static constexpr std::size_t kMaxSeconds = 2;

  explicit QueueSource(int rate) : rate_(rate) {}

  int rate() const override { return rate_; }
  std::size_t read(std::span<Stereo> frames) override;
  // What does not fit is dropped.
  void push(std::span<const std::int16_t> samples, int channels);

 private:
  int rate_;
  std::deque<Stereo> queue_;
  Stereo last_;
};

}  // namespace bulkhead
