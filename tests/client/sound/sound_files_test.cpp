#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "shared/media/ogg_file.h"
#include "shared/media/vorbis_codebooks.h"
#include "shared/media/wav_file.h"
#include "tests/client/sound/encoders/encoders.h"
#include "tests/support/chance.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {
namespace {

using namespace std::string_literals;
using Samples = std::vector<std::int16_t>;

constexpr SoundFormat kMono{22050, 1}, kStereo{44100, 2};

template <typename T>
std::string raw(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

Recording read(const std::string& chunks) { return *read_wav(wav_of_chunks(chunks)); }
std::string refusal(const std::string& chunks) { return read_wav(wav_of_chunks(chunks)).error().message; }

const std::string kFormat = wav_format(kMono, 16);
const std::string kData = wav_chunk("data", raw<std::int16_t>({1, 2, 3, 4, 5, 6}));
const Samples kSamples{1, 2, 3, 4, 5, 6};

TEST(Wav, EveryWidthGivesTheSameSound) {
  const auto samples = [](const std::string& format, const std::string& data) {
    return read(format + wav_chunk("data", data)).samples;
  };
  const Samples expected{-32768, 0, 16384};
  EXPECT_EQ(samples(wav_format(kMono, 8), "\0\x80\xc0"s), expected);
  EXPECT_EQ(samples(wav_format(kMono, 16), raw<std::int16_t>({-32768, 0, 16384})), expected);
  EXPECT_EQ(samples(wav_format(kMono, 24), "\0\0\x80\0\0\0\0\0\x40"s), expected);
  EXPECT_EQ(samples(wav_format(kMono, 32), raw<int>({std::numeric_limits<int>::min(), 0, 1 << 30})),
            expected);
  EXPECT_EQ(samples(wav_format(kMono, 32, 3), raw<float>({-INFINITY, NAN, 0.5})), expected);
  EXPECT_EQ(samples(wav_format(kMono, 64, 3), raw<double>({-1, 0, 0.5})), expected);

  const std::string extensible = wav_format(kMono, 32, 0xfffe).substr(8) + raw<int>({22, 4, 3, 0, 0, 0});
  EXPECT_EQ(samples(wav_chunk("fmt ", extensible), raw<float>({-1, 0, 0.5})), expected);
}

TEST(Wav, TakesTheOddHeadersOfRealFiles) {
  const std::string odd = wav_chunk("JUNK", "abc"), unpadded = odd.substr(0, odd.size() - 1);
  EXPECT_EQ(read(odd + kFormat + odd + kData).samples, kSamples);
  EXPECT_EQ(read(kFormat + unpadded + kData).samples, kSamples);
  EXPECT_EQ(read(kFormat + unpadded + "x" + kData).samples, kSamples);
  EXPECT_EQ(read(kData + kFormat).samples, kSamples);
  EXPECT_EQ(read(kFormat + "data\xff\xff\xff\xff" + kData.substr(8)).samples, kSamples);
  EXPECT_EQ(read(kFormat + wav_chunk("data", "")).samples, Samples{0});
  EXPECT_EQ(read(wav_format(kStereo, 16) + kData.substr(0, kData.size() - 2)).samples, (Samples{1, 2, 3, 4}));
}

TEST(Wav, ACueAndAMarkGiveTheLoop) {
  EXPECT_EQ(read(kFormat + kData).loop_start, std::nullopt);
  EXPECT_EQ(read(kFormat + kData + wav_cue(6)).loop_start, std::nullopt);
  const Recording marked =
      read(kFormat + kData + wav_cue(1) + wav_chunk("LIST", "INFO") + wav_loop_length(3));
  EXPECT_EQ(marked.loop_start, 1U);
  EXPECT_EQ(marked.samples, (Samples{1, 2, 3, 4}));
  EXPECT_EQ(read(kFormat + kData + wav_cue(1) + wav_loop_length(~0U)).samples, kSamples);
}

TEST(Wav, SaysWhatItCannotPlay) {
  EXPECT_EQ(read_wav(as_bytes("OggS")).error().message, "it is not a WAV file");
  EXPECT_EQ(refusal(wav_format(kMono, 4, 2) + kData), "it is compressed (encoding 2); save it as plain PCM");
  EXPECT_EQ(refusal(wav_format(kMono, 0) + kData), "its samples have 0 bits; save it with 8, 16, 24 or 32");
  EXPECT_TRUE(refusal(wav_format({0, 6}, 16) + kData).starts_with("its sound has 6 channels at 0 Hz"));
  EXPECT_EQ(refusal(kFormat), "it has no \"data\" chunk, so it is damaged");
}

TEST(Wav, ADamagedFileIsRefusedOrPlayable) {
  const Bytes whole = wav_of_chunks(kFormat + wav_cue(1) + wav_loop_length(3) + kData);
  Chance chance(1);
  for (int i = 0; i < 3000; i++) {
    Bytes file = whole;
    for (int change = 0; change < 3; change++) file[chance.below(file.size())] = chance.below(256);
    file.resize(file.size() - chance.below(20));
    const Result<Recording> sound = read_wav(file);
    if (!sound) continue;
    ASSERT_TRUE(sound->format.is_playable());
    ASSERT_LT(sound->loop_start.value_or(0), sound->frames());
  }
}

TEST(Wav, EveryRealSoundLoads) {
  const auto data = material("data");
  if (!data) GTEST_SKIP() << "no game data";
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(*data)) {
    if (entry.path().extension() != ".wav") continue;
    const Result<Recording> sound = read_wav(as_bytes(read_file(entry.path())));
    EXPECT_TRUE(sound) << entry.path() << ": " << sound.error().message;
    count++;
  }
  EXPECT_GT(count, 0);
}

Result<Samples> read_all(OggFile& file) {
  Samples all, piece(1000);
  while (true) {
    const Result<std::size_t> count = file.read(piece);
    if (!count) return count.error();
    all.insert(all.end(), piece.begin(), piece.begin() + static_cast<std::ptrdiff_t>(*count));
    if (*count < piece.size()) return all;
  }
}

TEST(Ogg, GivesTheSoundBackAtItsExactLengthEachTime) {
  for (const SoundFormat format : {kMono, kStereo}) {
    const Recording sound = tone(format, 440, 0.5);
    OggFile file = *OggFile::open(encode_ogg(sound));
    EXPECT_EQ(file.format(), format);
    const Samples first = *read_all(file);
    ASSERT_EQ(first.size(), sound.samples.size());
    for (std::size_t i = 0; i < first.size(); i++) ASSERT_NEAR(first[i], sound.samples[i], 3000) << i;
    file.rewind();
    EXPECT_EQ(*read_all(file), first);
  }
}

TEST(Ogg, PlaysUpToACutAndReportsDamage) {
  const Bytes whole = encode_ogg(tone(kStereo, 440, 2));
  OggFile cut = *OggFile::open({whole.begin(), whole.end() - 600});
  EXPECT_GT(read_all(cut)->size(), 44100U);

  Bytes damaged = whole;
  damaged[damaged.size() - 600] ^= 1;
  OggFile file = *OggFile::open(damaged);
  EXPECT_TRUE(read_all(file).error().message.starts_with("it is damaged at byte"));
  EXPECT_FALSE(OggFile::open({whole.begin(), whole.begin() + 600}));
  EXPECT_FALSE(OggFile::open({}));
}

TEST(Ogg, RefusesHugeCodebooksBeforeTheyAreUnpacked) {
  const std::string one_book_of_four_million = "\5vorbis\0BCV\1\0\0\0\x40\x2b\0\0\x10"s;
  EXPECT_EQ(check_vorbis_codebooks(as_bytes(one_book_of_four_million)).error().message,
            "its codebooks are too large; encode it again");
  for (const float quality : {-0.1F, 1.F})
    EXPECT_TRUE(OggFile::open(encode_ogg(tone(kStereo, 440, 0.01), quality)));
}

}  // namespace
}  // namespace bulkhead::testing
