#pragma once

#include <array>
#include <optional>
#include <vector>

#include "shared/base/bytes.h"
#include "shared/base/result.h"
#include "shared/media/image.h"
#include "shared/media/recording.h"

namespace bulkhead {

// Quake II's film format, read a frame at a time. Errors do not name the file.
class CinFile {
 public:
  static constexpr int kFramesPerSecond = 14;
  static constexpr int kMaxSide = 1024;

  struct Frame {
    Image image;
    std::vector<std::int16_t> samples;  // Interleaved.
  };

  static Result<CinFile> open(Bytes file);

  Size size() const { return size_; }
  // All zero for a silent film.
  SoundFormat sound_format() const { return sound_format_; }
  // Nothing after the last.
  Result<std::optional<Frame>> next_frame();

 private:
  // A Huffman tree. Nodes below kColours are leaves; the others index `branches`, from kColours on.
  static constexpr int kColours = 256;
  struct Tree {
    std::array<std::array<std::uint16_t, 2>, kColours - 1> branches{};
    std::uint16_t root = kColours - 1;
  };

  explicit CinFile(Bytes file) : file_(std::move(file)) {}
  static Tree grow_tree(ByteView counts);
  Status read_header();
  Result<Image> read_image();
  std::vector<std::int16_t> read_samples();
  // Past the end, these give nothing and zero, and set `cut_short_`.
  ByteView take(std::size_t count);
  std::int32_t take_number();

  Bytes file_;
  std::size_t offset_ = 0;
  bool cut_short_ = false;
  Size size_;
  SoundFormat sound_format_;
  int sample_width_ = 0;
  std::vector<Tree> trees_;  // One for each colour that the pixel before can have.
  std::array<Rgba, kColours> palette_{};
  std::int64_t frames_read_ = 0;
};

}  // namespace bulkhead
