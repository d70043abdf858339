// A CIN file's numbers have 32 bits. It holds:
//
//   width, height, sample rate, bytes in a sample, channels
//   256 rows of 256 bytes: after a pixel of the row's colour, how common each colour is
//   frames, each of them:
//     0; or 1 and a palette of 256 RGB triples; or 2, which ends the film
//     the size of the next two; the number of pixels; their Huffman codes
//     a fourteenth of a second of samples
#include "shared/media/cin_file.h"

#include <algorithm>

#include "shared/media/bit_reader.h"
#include "shared/media/pcm.h"

namespace bulkhead {

Result<CinFile> CinFile::open(Bytes file) {
  CinFile film(std::move(file));
  if (const Status header = film.read_header(); !header) return header.error();
  return film;
}

Status CinFile::read_header() {
  size_ = {take_number(), take_number()};
  sound_format_.rate = take_number();
  sample_width_ = take_number();
  sound_format_.channels = take_number();
  const ByteView counts = take(kColours * kColours);
  if (cut_short_) return fail("it is too short to be a CIN file");
  if (std::min(size_.width, size_.height) < 1 || std::max(size_.width, size_.height) > kMaxSide)
    return fail("it is {} by {} pixels, but each side must be from 1 to {}", size_.width, size_.height,
                kMaxSide);

  if (sound_format_.rate == 0 || sound_format_.channels == 0 || sample_width_ == 0) {
    sound_format_ = {};
  } else if (Status playable = check_playable(sound_format_); !playable) {
    return playable;
  } else if (sample_width_ != 1 && sample_width_ != 2) {
    return fail("its samples have {} bytes, but must have 1 or 2", sample_width_);
  }

  trees_.reserve(kColours);
  for (int row = 0; row < kColours; row++)
    trees_.push_back(grow_tree(counts.subspan(row * kColours, kColours)));
  palette_.fill({0, 0, 0, 255});
  return kOk;
}

// Joins the two rarest nodes until one is left. Of two that are equally rare, the format takes the lower
// first.
CinFile::Tree CinFile::grow_tree(ByteView counts) {
  using Weighed = std::pair<int, std::uint16_t>;
  std::vector<Weighed> nodes;
  for (int colour = 0; colour < kColours; colour++) {
    if (counts[colour] != 0) nodes.emplace_back(counts[colour], colour);
  }
  std::ranges::sort(nodes);

  Tree tree;
  for (std::size_t rarest = 0; rarest + 1 < nodes.size(); rarest += 2) {
    const Weighed zero = nodes[rarest], one = nodes[rarest + 1];
    const Weighed joined(zero.first + one.first, ++tree.root);
    tree.branches[tree.root - kColours] = {zero.second, one.second};
    nodes.insert(std::ranges::upper_bound(nodes, joined), joined);
  }
  return tree;
}

Result<std::optional<CinFile::Frame>> CinFile::next_frame() {
  constexpr int kSamePalette = 0, kNewPalette = 1, kEnd = 2;
  const int kind = offset_ == file_.size() && !cut_short_ ? kEnd : take_number();
  if (kind == kEnd) {
    offset_ = file_.size();
    return std::optional<Frame>();
  }
  if (kind != kSamePalette && kind != kNewPalette) return fail("frame {} is damaged", frames_read_);
  if (kind == kNewPalette) {
    const ByteView rgb = take(kColours * 3);
    for (std::size_t i = 0; i < rgb.size(); i += 3) palette_[i / 3] = {rgb[i], rgb[i + 1], rgb[i + 2], 255};
  }

  Result<Image> image = read_image();
  std::vector<std::int16_t> samples = read_samples();
  if (cut_short_) return fail("it is cut short in frame {}", frames_read_);
  if (!image) return image.error();
  frames_read_++;
  return std::optional(Frame{*std::move(image), std::move(samples)});
}

Result<Image> CinFile::read_image() {
  BitReader in(take(static_cast<std::uint32_t>(take_number())));
  const std::size_t count = in.bits(32), expected = size_.width * size_.height;
  if (count != expected) return fail("frame {} has {} pixels instead of {}", frames_read_, count, expected);

  Image image{size_, std::vector<Rgba>(count)};
  int colour = 0;
  for (Rgba& pixel : image.pixels) {
    const Tree& tree = trees_[colour];
    int node = tree.root;
    while (node >= kColours) node = tree.branches[node - kColours][in.bit() ? 1 : 0];
    if (!in.ok()) return fail("the picture of frame {} is damaged", frames_read_);
    colour = node;
    pixel = palette_[colour];
  }
  return image;
}

std::vector<std::int16_t> CinFile::read_samples() {
  if (sound_format_.rate == 0) return {};
  const auto start_of = [&](std::int64_t frame) { return frame * sound_format_.rate / kFramesPerSecond; };
  const std::size_t count = (start_of(frames_read_ + 1) - start_of(frames_read_)) * sound_format_.channels;
  return decode_integer_samples(take(count * sample_width_), sample_width_);
}

ByteView CinFile::take(std::size_t count) {
  cut_short_ = cut_short_ || count > file_.size() - offset_;
  if (cut_short_) return {};
  offset_ += count;
  return ByteView(file_).subspan(offset_ - count, count);
}

std::int32_t CinFile::take_number() { return static_cast<std::int32_t>(BitReader(take(4)).bits(32)); }

}  // namespace bulkhead
