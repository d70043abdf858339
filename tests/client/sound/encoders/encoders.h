// Makes sound and film files, for tests and for the fuzzers' seeds.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "shared/base/bytes.h"
#include "shared/media/image.h"
#include "shared/media/recording.h"

namespace bulkhead::testing {

// A sine wave, the same in each channel.
Recording tone(SoundFormat format, double hertz, double seconds, double level = 0.5);

// The parts of a WAV file, as text so that they can be joined with +.
std::string wav_chunk(std::string_view name, std::string_view body);
std::string wav_format(SoundFormat format, int bits, int encoding = 1);
std::string wav_cue(std::uint32_t frame);
std::string wav_loop_length(std::uint32_t frames);
Bytes wav_of_chunks(std::string_view chunks);

Bytes encode_wav(const Recording& sound);
Bytes encode_ogg(const Recording& sound, float quality = 0.3F);

struct FilmFrame {
  Bytes pixels;
  std::optional<std::array<Rgba, 256>> palette{};
};

// Without a format, the film is silent. Sound that is too short is filled out with silence.
Bytes encode_cin(Size size, const std::vector<FilmFrame>& frames, const Recording& sound = {},
                 int sample_width = 2);

}  // namespace bulkhead::testing
