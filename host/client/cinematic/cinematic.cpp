#include "host/client/cinematic/cinematic.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "shared/base/text.h"
#include "shared/media/cin_file.h"
#include "shared/media/picture_files.h"

namespace bulkhead {
namespace {

constexpr Duration kFrameTime = Duration(std::chrono::seconds(1)) / CinFile::kFramesPerSecond;
// Up to this, a film catches up. By then its sound has run dry, and there is nothing to keep in step with.
constexpr Duration kMostLateness = 2 * kFrameTime;

Rect fitted(Size picture, Size window) {
  const float scale = std::min(static_cast<float>(window.width) / std::max(picture.width, 1),
                               static_cast<float>(window.height) / std::max(picture.height, 1));
  const float width = std::round(picture.width * scale), height = std::round(picture.height * scale);
  return {std::floor((window.width - width) / 2), std::floor((window.height - height) / 2), width, height};
}

}  // namespace

// Reads one frame ahead of the one that is shown, so that the mixer has the sound before it is due.
class Cinematic::Film {
 public:
  Film(std::string path, CinFile file, const AssetSource& assets, Audio& audio)
      : path_(std::move(path)), file_(std::move(file)), assets_(assets), audio_(audio) {}

  // Whether the picture has changed.
  bool advance(Time now) {
    if (!next_due_) read_ahead();
    if (!next_due_ || now - *next_due_ > kMostLateness) next_due_ = now;
    const bool is_due = now >= *next_due_;
    for (; now >= *next_due_ && !ended_; *next_due_ += kFrameTime) {
      shown_ = std::exchange(next_, std::nullopt);
      ended_ = !shown_;
      if (!ended_) read_ahead();
    }
    return is_due;
  }

  bool ended() const { return ended_; }
  const std::optional<Image>& shown() const { return shown_; }

 private:
  void read_ahead() {
    Result<std::optional<CinFile::Frame>> read = file_.next_frame();
    if (!read)
      assets_.warn(fmt::format("{}: {}; the rest is skipped", printable(path_), read.error().message));
    if (!read || !*read) return;
    CinFile::Frame& frame = **read;
    const SoundFormat format = file_.sound_format();
    if (!frame.samples.empty()) audio_.stream(frame.samples, format.rate, format.channels);
    next_ = std::move(frame.image);
  }

  std::string path_;
  CinFile file_;
  const AssetSource& assets_;
  Audio& audio_;
  std::optional<Image> shown_, next_;
  std::optional<Time> next_due_;
  bool ended_ = false;
};

Cinematic::Cinematic(const AssetSource& assets, Renderer& renderer, Audio& audio)
    : assets_(assets), renderer_(&renderer), audio_(audio) {}

Cinematic::~Cinematic() = default;

Status Cinematic::open(std::string_view name) {
  close();
  const std::string lowered = to_lower(name);
  if (lowered.ends_with(".pcx")) {
    const std::string path = fmt::format("pics/{}", name);
    const Result<Bytes> content = assets_.read(path);
    if (!content) return content.error();
    Result<Image> picture = decode_pcx(*content);
    if (!picture) return fail("{}: {}", printable(path), picture.error().message);
    still_ = *std::move(picture);
    return kOk;
  }
  if (!lowered.ends_with(".cin"))
    return fail("{} is neither a .cin film nor a .pcx picture", printable(name));

  const std::string path = fmt::format("video/{}", name);
  Result<Bytes> content = assets_.read(path);
  if (!content) return content.error();
  Result<CinFile> file = CinFile::open(*std::move(content));
  if (!file) return fail("{}: {}", printable(path), file.error().message);
  film_ = std::make_unique<Film>(path, *std::move(file), assets_, audio_);
  return kOk;
}

void Cinematic::close() {
  if (film_ != nullptr) audio_.stop_sounds();
  film_.reset();
  still_.reset();
  texture_is_current_ = false;
}

void Cinematic::advance(Time now) {
  if (film_ == nullptr) return;
  if (film_->advance(now)) texture_is_current_ = false;
  if (film_->ended()) film_.reset();
}

void Cinematic::draw(Canvas& canvas, Size window) {
  canvas.fill({0, 0, static_cast<float>(window.width), static_cast<float>(window.height)}, {0, 0, 0, 255});
  const std::optional<Image>& picture = film_ != nullptr ? film_->shown() : still_;
  if (!picture) return;
  if (!std::exchange(texture_is_current_, true)) texture_ = renderer_->upload(*picture, texture_);
  canvas.picture(texture_, fitted(picture->size, window));
}

void Cinematic::renderer_changed(Renderer& renderer) {
  renderer_ = &renderer;
  texture_ = ImageId::kNone;
  texture_is_current_ = false;
}

}  // namespace bulkhead
