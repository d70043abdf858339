// A file is played through the mixer: as a sound, as a loop and as music.
#include <ogg/ogg.h>

#include <array>
#include <cmath>
#include <numeric>

#include "host/client/sound/mixer.h"
#include "tests/client/fakes/fakes.h"
#include "tests/client/sound/encoders/encoders.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {
namespace {

// Otherwise nearly every change to an Ogg file would get no further than its page's checksum.
Bytes with_mended_checksums(ByteView input) {
  constexpr std::size_t kFixedHeader = 27;  // It ends with the number of sizes that follow it.
  Bytes file(input.begin(), input.end());
  for (std::span rest(file); rest.size() >= kFixedHeader && as_text(rest).starts_with("OggS");) {
    const std::size_t header = kFixedHeader + rest[kFixedHeader - 1];
    if (header > rest.size()) break;
    const std::size_t body =
        std::accumulate(rest.data() + kFixedHeader, rest.data() + header, std::size_t{0});
    if (header + body > rest.size()) break;
    ogg_page page{rest.data(), static_cast<long>(header), rest.data() + header, static_cast<long>(body)};
    ogg_page_checksum_set(&page);
    rest = rest.subspan(header + body);
  }
  return file;
}

}  // namespace

std::vector<Bytes> seeds() {
  using namespace testing;
  const std::string data = wav_chunk("data", std::string(48, '\x30'));
  return {wav_of_chunks(wav_format({11025, 1}, 8) + data + wav_cue(4) + wav_loop_length(20)),
          wav_of_chunks(wav_chunk("JUNK", "odd") + wav_format({96000, 2}, 24) + data),
          wav_of_chunks(wav_format({44100, 1}, 32, 3) + data),
          encode_wav(tone({22050, 2}, 440, 0.002)),
          encode_ogg(tone({8000, 1}, 440, 0.26)),
          encode_ogg(tone({44100, 2}, 440, 0.05))};
}

void run(ByteView input) {
  CvarTable cvars;
  const SoundSettings settings(cvars);
  testing::FakeAssets assets;
  assets.files["sound/a.wav"] = assets.files["music/02.ogg"] = with_mended_checksums(input);

  Mixer mixer(settings, assets);
  const SoundLoop loop{mixer.sound("a.wav"), {}};
  mixer.play({.sound = loop.sound});
  mixer.play_music("2");

  // Music is heard for long enough that the shortest that repeats starts again.
  const int blocks = loop.sound != SoundId::kNone ? 1 : 30;
  std::array<Stereo, kMixRate / 100> heard;
  for (int i = 0; i < blocks; i++) {
    mixer.update({}, {&loop, 1}, [](int) { return Vec3(); });
    mixer.mix(heard);
    for (const Stereo& frame : heard)
      expect(std::abs(frame.left) <= 1 && std::abs(frame.right) <= 1, "the mix is beyond full scale");
  }
}

}  // namespace bulkhead::fuzz
