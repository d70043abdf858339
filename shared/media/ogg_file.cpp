// An Ogg file is a row of pages, which carry packets. A Vorbis stream's first three packets are headers, and
// its sound starts on a fresh page.
//
// This uses libogg and libvorbis directly. libvorbisfile would search a damaged file without limit, and would
// unpack codebooks before their size could be checked.
#include "shared/media/ogg_file.h"

#include <vorbis/codec.h>

#include <algorithm>

#include "shared/media/pcm.h"
#include "shared/media/vorbis_codebooks.h"

namespace bulkhead {
namespace {

// The packets of the first stream in a file.
class Packets {
 public:
  explicit Packets(Bytes file) : file_(std::move(file)) {
    ogg_sync_init(&pages_);
    ogg_stream_init(&stream_, 0);
  }
  Packets(const Packets&) = delete;
  Packets& operator=(const Packets&) = delete;
  ~Packets() {
    ogg_stream_clear(&stream_);
    ogg_sync_clear(&pages_);
  }

  // False at the end. It is an error to have to go past the offset `limit`.
  Result<bool> next(ogg_packet& packet, std::size_t limit) {
    // After a gap in the pages' numbers, which is reported as -1, the packets go on.
    while (ogg_stream_packetout(&stream_, &packet) != 1) {
      if (ogg_stream_packetpeek(&stream_, nullptr) == 1) continue;
      if (ogg_stream_eos(&stream_) != 0) return false;
      if (offset_ > limit)
        return fail("it has much data and little sound at byte {}; encode it again", offset_);
      if (Result<bool> taken = take_page(); !taken || !*taken) return taken;
    }
    return true;
  }

  // Of the next page.
  std::size_t offset() const { return offset_; }
  void seek(std::size_t offset) {
    ogg_sync_reset(&pages_);
    ogg_stream_reset(&stream_);
    offset_ = fed_ = offset;
  }

 private:
  Result<bool> take_page() {
    constexpr std::size_t kPiece = 4096;
    ogg_page page;
    int found = 0;
    while ((found = ogg_sync_pageout(&pages_, &page)) == 0) {
      const auto size = static_cast<long>(std::min(kPiece, file_.size() - fed_));
      char* const room = size > 0 ? ogg_sync_buffer(&pages_, size) : nullptr;
      if (room == nullptr) return false;
      std::copy_n(&file_[fed_], size, room);
      ogg_sync_wrote(&pages_, size);
      fed_ += size;
    }
    if (found > 0 && offset_ == 0) ogg_stream_reset_serialno(&stream_, ogg_page_serialno(&page));
    if (found < 0 || ogg_stream_pagein(&stream_, &page) != 0)
      return fail("it is damaged at byte {}", offset_);
    offset_ += page.header_len + page.body_len;
    return true;
  }

  Bytes file_;
  std::size_t fed_ = 0, offset_ = 0;
  ogg_sync_state pages_{};
  ogg_stream_state stream_{};
};

}  // namespace

class OggFile::Decoder {
 public:
  explicit Decoder(Bytes file) : packets_(std::move(file)) {
    vorbis_info_init(&info_);
    vorbis_comment_init(&comment_);
  }
  ~Decoder() {
    vorbis_block_clear(&block_);
    vorbis_dsp_clear(&synthesis_);
    vorbis_comment_clear(&comment_);
    vorbis_info_clear(&info_);
  }

  Status read_headers() {
    constexpr int kHeaders = 3;
    constexpr std::size_t kMaxHeaderBytes = 8 << 20;  // The comments may hold an album's cover.
    for (int i = 0; i < kHeaders; i++) {
      ogg_packet packet;
      const Result<bool> found = packets_.next(packet, kMaxHeaderBytes);
      if (!found || !*found) return fail("it is not Ogg Vorbis, or its start is damaged");
      if (i == kHeaders - 1) {
        const ByteView setup(packet.packet, static_cast<std::size_t>(packet.bytes));
        if (Status modest = check_vorbis_codebooks(setup); !modest) return modest;
      }
      if (vorbis_synthesis_headerin(&info_, &comment_, &packet) != 0)
        return fail("it is not Ogg Vorbis, or its header {} is damaged", i + 1);
    }
    if (Status playable = check_playable(format()); !playable) return playable;
    if (vorbis_synthesis_init(&synthesis_, &info_) != 0) return fail("its codebooks are damaged");
    vorbis_block_init(&synthesis_, &block_);
    sound_offset_ = packets_.offset();
    return kOk;
  }

  SoundFormat format() const { return {static_cast<int>(info_.rate), info_.channels}; }

  Result<std::size_t> read(std::span<std::int16_t> samples) {
    const std::size_t channels = info_.channels;
    std::size_t filled = 0;
    while (samples.size() - filled >= channels) {
      float** ready = nullptr;
      const std::size_t frames = std::min<std::size_t>(vorbis_synthesis_pcmout(&synthesis_, &ready),
                                                       (samples.size() - filled) / channels);
      for (std::size_t i = 0; i < frames * channels; i++)
        samples[filled++] = sample_from_float(ready[i % channels][i / channels]);
      vorbis_synthesis_read(&synthesis_, static_cast<int>(frames));
      frames_given_ += frames;
      if (frames > 0) continue;

      const Result<bool> decoded = decode_packet();
      if (!decoded) return decoded.error();
      if (!*decoded) break;
    }
    return filled;
  }

  void rewind() {
    packets_.seek(sound_offset_);
    vorbis_synthesis_restart(&synthesis_);
    frames_given_ = 0;
  }

 private:
  Result<bool> decode_packet() {
    // A frame of raw stereo floats takes 8 bytes, and a page at most 64 KiB.
    constexpr std::size_t kMostBytesAFrame = 8, kSlack = 128 << 10;
    ogg_packet packet;
    Result<bool> found = packets_.next(packet, sound_offset_ + kSlack + frames_given_ * kMostBytesAFrame);
    // The specification has a packet that is not sound passed over.
    if (found && *found && vorbis_synthesis(&block_, &packet) == 0)
      vorbis_synthesis_blockin(&synthesis_, &block_);
    return found;
  }

  Packets packets_;
  vorbis_info info_{};
  vorbis_comment comment_{};
  vorbis_dsp_state synthesis_{};
  vorbis_block block_{};
  std::size_t sound_offset_ = 0, frames_given_ = 0;
};

Result<OggFile> OggFile::open(Bytes file) {
  auto decoder = std::make_unique<Decoder>(std::move(file));
  if (const Status headers = decoder->read_headers(); !headers) return headers.error();
  return OggFile(std::move(decoder));
}

OggFile::OggFile(std::unique_ptr<Decoder> decoder) : decoder_(std::move(decoder)) {}
OggFile::OggFile(OggFile&&) noexcept = default;
OggFile& OggFile::operator=(OggFile&&) noexcept = default;
OggFile::~OggFile() = default;

SoundFormat OggFile::format() const { return decoder_->format(); }
Result<std::size_t> OggFile::read(std::span<std::int16_t> samples) { return decoder_->read(samples); }
void OggFile::rewind() { decoder_->rewind(); }

}  // namespace bulkhead
