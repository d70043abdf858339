#include "tests/client/sound/encoders/encoders.h"

#include <vorbis/vorbisenc.h>

#include <cmath>
#include <map>
#include <numbers>

#include "shared/protocol/wire.h"

namespace bulkhead::testing {
namespace {

std::string numbers(std::initializer_list<std::uint32_t> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(std::uint32_t)};
}

using Counts = std::array<std::uint8_t, 256>;
using Codes = std::array<std::vector<bool>, 256>;

// Works upwards on sets of colours, and so shares nothing with the reader's tree.
Codes huffman_codes(const Counts& counts) {
  std::map<std::pair<int, int>, std::vector<int>> groups;  // By weight, and then by age.
  for (int colour = 0; colour < 256; colour++) {
    if (counts[colour] != 0) groups[{counts[colour], colour}] = {colour};
  }
  Codes codes;
  for (int age = 256; groups.size() > 1; age++) {
    int weight = 0;
    std::vector<int> joined;
    for (const bool bit : {false, true}) {
      const auto rarest = groups.extract(groups.begin());
      weight += rarest.key().first;
      for (const int colour : rarest.mapped()) {
        codes[colour].insert(codes[colour].begin(), bit);
        joined.push_back(colour);
      }
    }
    groups[{weight, age}] = joined;
  }
  return codes;
}

std::vector<Counts> count_pairs(const std::vector<FilmFrame>& frames) {
  std::vector<Counts> rows(256, Counts{1, 1});  // A tree needs two leaves.
  for (const FilmFrame& frame : frames) {
    int before = 0;
    for (const int colour : frame.pixels) {
      if (rows[before][colour] < 255) rows[before][colour]++;
      before = colour;
    }
  }
  return rows;
}

Bytes pack_pixels(const Bytes& pixels, const std::vector<Codes>& codes) {
  Bytes packed;
  int before = 0, bits = 0;
  for (const int colour : pixels) {
    for (const bool bit : codes[before][colour]) {
      if (bits % 8 == 0) packed.push_back(0);
      packed.back() |= int{bit} << bits++ % 8;
    }
    before = colour;
  }
  return packed;
}

}  // namespace

Recording tone(SoundFormat format, double hertz, double seconds, double level) {
  Recording sound{format, {}};
  for (int i = 0; i < std::lround(seconds * format.rate); i++) {
    const double value = level * std::sin(2 * std::numbers::pi * hertz * i / format.rate);
    sound.samples.insert(sound.samples.end(), format.channels,
                         static_cast<std::int16_t>(std::lround(value * 32767)));
  }
  return sound;
}

std::string wav_chunk(std::string_view name, std::string_view body) {
  return std::string(name) + numbers({static_cast<std::uint32_t>(body.size())}) + std::string(body) +
         std::string(body.size() % 2, '\0');
}

std::string wav_format(SoundFormat format, int bits, int encoding) {
  const std::uint32_t rate = format.rate, channels = format.channels, block = channels * bits / 8;
  return wav_chunk("fmt ", numbers({encoding | channels << 16, rate, rate * block, block | bits << 16}));
}

std::string wav_cue(std::uint32_t frame) {
  return wav_chunk("cue ", numbers({1, 1, frame}) + "data" + numbers({0, 0, frame}));
}

std::string wav_loop_length(std::uint32_t frames) {
  return wav_chunk("LIST", "adtl" + wav_chunk("ltxt", numbers({1, frames}) + "mark" + numbers({0, 0})));
}

Bytes wav_of_chunks(std::string_view chunks) {
  const std::string file = wav_chunk("RIFF", "WAVE" + std::string(chunks));
  return {file.begin(), file.end()};
}

Bytes encode_wav(const Recording& sound) {
  const std::string_view data(reinterpret_cast<const char*>(sound.samples.data()), sound.samples.size() * 2);
  return wav_of_chunks(wav_format(sound.format, 16) + (sound.loop_start ? wav_cue(*sound.loop_start) : "") +
                       wav_chunk("data", data));
}

Bytes encode_ogg(const Recording& sound, float quality) {
  vorbis_info info;
  vorbis_comment comment;
  vorbis_dsp_state analysis;
  vorbis_block block;
  ogg_stream_state stream;
  vorbis_info_init(&info);
  vorbis_encode_init_vbr(&info, sound.format.channels, sound.format.rate, quality);
  vorbis_comment_init(&comment);
  vorbis_analysis_init(&analysis, &info);
  vorbis_block_init(&analysis, &block);
  ogg_stream_init(&stream, 1);

  Writer out;
  const auto flush = [&] {
    for (ogg_page page; ogg_stream_flush_fill(&stream, &page, 256) != 0;) {
      out.bytes({page.header, static_cast<std::size_t>(page.header_len)});
      out.bytes({page.body, static_cast<std::size_t>(page.body_len)});
    }
  };
  ogg_packet headers[3];
  vorbis_analysis_headerout(&analysis, &comment, &headers[0], &headers[1], &headers[2]);
  for (ogg_packet& header : headers) ogg_stream_packetin(&stream, &header);
  flush();

  const int frames = static_cast<int>(sound.frames()), channels = sound.format.channels;
  float** const input = vorbis_analysis_buffer(&analysis, frames);
  for (int i = 0; i < frames * channels; i++) input[i % channels][i / channels] = sound.samples[i] / 32768.F;
  vorbis_analysis_wrote(&analysis, frames);
  vorbis_analysis_wrote(&analysis, 0);
  for (ogg_packet packet; vorbis_analysis_blockout(&analysis, &block) == 1;) {
    vorbis_analysis(&block, &packet);
    ogg_stream_packetin(&stream, &packet);
  }
  flush();

  ogg_stream_clear(&stream);
  vorbis_block_clear(&block);
  vorbis_dsp_clear(&analysis);
  vorbis_comment_clear(&comment);
  vorbis_info_clear(&info);
  return out.copy();
}

Bytes encode_cin(Size size, const std::vector<FilmFrame>& frames, const Recording& sound, int sample_width) {
  const auto [rate, channels] = sound.format;
  Writer out;
  for (const int number : {size.width, size.height, rate, rate != 0 ? sample_width : 0, channels})
    out.put(number);
  std::vector<Codes> codes;
  for (const Counts& row : count_pairs(frames)) {
    out.bytes(row);
    codes.push_back(huffman_codes(row));
  }

  std::size_t frames_written = 0, next_sample = 0;
  for (const FilmFrame& frame : frames) {
    out.put<std::int32_t>(frame.palette ? 1 : 0);
    if (frame.palette) {
      for (const Rgba& colour : *frame.palette) out.bytes(std::array{colour.r, colour.g, colour.b});
    }
    const Bytes packed = pack_pixels(frame.pixels, codes);
    out.put<std::uint32_t>(packed.size() + 4);
    out.put<std::uint32_t>(frame.pixels.size());
    out.bytes(packed);
    for (const std::size_t end = ++frames_written * rate / 14 * channels; next_sample < end; next_sample++) {
      const int sample = next_sample < sound.samples.size() ? sound.samples[next_sample] : 0;
      sample_width == 1 ? out.byte((sample >> 8) + 128) : out.word(sample);
    }
  }
  out.put<std::int32_t>(2);
  return out.copy();
}

}  // namespace bulkhead::testing
