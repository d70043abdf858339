#include "host/client/cinematic/cinematic.h"

#include <gtest/gtest.h>

#include "shared/media/cin_file.h"
#include "tests/client/fakes/fakes.h"
#include "tests/client/sound/encoders/encoders.h"
#include "tests/support/chance.h"

namespace bulkhead::testing {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kHeaderBytes = 20 + 65536;

std::array<Rgba, 256> reds(std::uint8_t green = 0) {
  std::array<Rgba, 256> palette;
  for (int i = 0; i < 256; i++) palette[i] = {static_cast<std::uint8_t>(i), green, 0, 255};
  return palette;
}

// A second of 4 by 3 pixels, in which each frame is as red as its number.
Bytes counting_film() {
  std::vector<FilmFrame> frames(14);
  for (int i = 0; i < 14; i++) frames[i].pixels.assign(12, i);
  frames[0].palette = reds();
  return encode_cin({4, 3}, frames, tone({22050, 1}, 440, 1));
}

TEST(Cin, GivesBackPixelsPalettesAndSound) {
  Chance chance(1);
  const std::vector<FilmFrame> frames{
      {chance.bytes(1200), reds(1)}, {chance.bytes(1200)}, {chance.bytes(1200), reds(2)}};
  const Recording sound = tone({11025, 2}, 440, 1);
  for (const int width : {1, 2}) {
    CinFile file = *CinFile::open(encode_cin({40, 30}, frames, sound, width));
    EXPECT_EQ(file.sound_format(), sound.format);
    std::vector<std::int16_t> samples;
    for (int i = 0; i < 3; i++) {
      const CinFile::Frame frame = file.next_frame()->value();
      ASSERT_EQ(frame.image.size, (Size{40, 30}));
      const auto palette = reds(i < 2 ? 1 : 2);
      for (int at = 0; at < 1200; at++) ASSERT_EQ(frame.image.pixels[at], palette[frames[i].pixels[at]]);
      samples.insert(samples.end(), frame.samples.begin(), frame.samples.end());
    }
    EXPECT_FALSE(*file.next_frame());
    ASSERT_EQ(samples.size(), 3U * 11025 / 14 * 2);
    for (std::size_t i = 0; i < samples.size(); i++)
      ASSERT_NEAR(samples[i], sound.samples[i], width == 1 ? 255 : 0);
  }
}

// Worked by hand. After colour 0 come 5, 6 and 7 with the counts 1, 1 and 2. 5 and 6 are joined first; that
// node is as common as 7 but later, so the codes are 10, 11 and 0. After any of them, 0 is 0.
TEST(Cin, BreaksTiesInItsTreesAsTheFormatDoes) {
  Bytes file = encode_cin({5, 1}, {});
  file.resize(20);
  file.resize(kHeaderBytes);
  std::ranges::copy(Bytes{1, 1, 2}, &file[20 + 5]);
  for (const int row : {5, 6, 7}) file[20 + row * 256] = file[20 + row * 256 + 1] = 1;
  file.insert(file.end(), {1, 0, 0, 0});
  for (const Rgba& colour : reds()) file.insert(file.end(), {colour.r, 0, 0});
  file.insert(file.end(), {5, 0, 0, 0, 5, 0, 0, 0, 0b0'0'11'0'01});

  const CinFile::Frame frame = CinFile::open(file)->next_frame()->value();
  Bytes colours;
  for (const Rgba& pixel : frame.image.pixels) colours.push_back(pixel.r);
  EXPECT_EQ(colours, (Bytes{5, 0, 6, 0, 7}));
}

class Interlude : public ::testing::Test {
 protected:
  Interlude() { assets.files["video/count.cin"] = counting_film(); }

  int frame_at(Duration time) {
    cinematic.advance(Time(100s + time));
    place_in({640, 480});
    return renderer.uploads.back().pixels[0].r;
  }
  // Of what was drawn last.
  Rect place_in(Size window) {
    canvas.clear();
    cinematic.draw(canvas, window);
    const auto corners = canvas.vertices().last(6);
    const auto [left, right] = std::ranges::minmax(corners, {}, &Canvas::Vertex::x);
    const auto [top, bottom] = std::ranges::minmax(corners, {}, &Canvas::Vertex::y);
    return {left.x, top.y, right.x - left.x, bottom.y - top.y};
  }

  FakeAssets assets;
  FakeRenderer renderer;
  FakeAudio audio;
  Canvas canvas;
  Cinematic cinematic{assets, renderer, audio};
};

TEST_F(Interlude, AFilmRunsAtFourteenFramesASecondWithItsSoundAhead) {
  ASSERT_TRUE(cinematic.open("count.cin"));
  for (int ms = 0; ms < 995; ms += 7) {
    const int frame = ms * 14 / 1000;
    ASSERT_EQ(frame_at(ms * 1ms), frame) << ms;
    ASSERT_EQ(audio.streamed.size(), std::min(frame + 2, 14) * 1575U);
    ASSERT_FALSE(cinematic.finished());
  }
  frame_at(1001ms);
  EXPECT_TRUE(cinematic.finished());
  EXPECT_EQ(renderer.uploads.size(), 14U);
  EXPECT_EQ(audio.streamed, tone({22050, 1}, 440, 1).samples);
  EXPECT_TRUE(assets.warnings.empty());
}

TEST_F(Interlude, AFilmCatchesUpAfterASlowFrameButWaitsOutAPause) {
  ASSERT_TRUE(cinematic.open("count.cin"));
  EXPECT_EQ(frame_at(0ms), 0);
  EXPECT_EQ(frame_at(150ms), 2);
  EXPECT_EQ(frame_at(1h), 3);
  EXPECT_EQ(frame_at(1h + 80ms), 4);
  cinematic.close();
  EXPECT_TRUE(cinematic.finished());
  EXPECT_TRUE(audio.streamed.empty());
}

TEST_F(Interlude, KeepsItsShapeInAnyWindow) {
  ASSERT_TRUE(cinematic.open("count.cin"));
  frame_at(0ms);
  EXPECT_EQ(place_in({1920, 1080}), (Rect{240, 0, 1440, 1080}));
  EXPECT_EQ(place_in({400, 500}), (Rect{0, 100, 400, 300}));
}

TEST_F(Interlude, ANewRendererGetsTheSameFrame) {
  ASSERT_TRUE(cinematic.open("count.cin"));
  frame_at(0ms);
  frame_at(80ms);
  FakeRenderer rebuilt;
  cinematic.renderer_changed(rebuilt);
  place_in({640, 480});
  EXPECT_EQ(rebuilt.uploads.at(0).pixels[0].r, 1);
  EXPECT_EQ(rebuilt.names[canvas.batches().back().image], "upload 1");
}

TEST_F(Interlude, APictureStaysInItsOwnColours) {
  Bytes& pcx = assets.files["pics/victory.pcx"] = {10, 5, 1, 8, 0, 0, 0, 0, 7, 0, 4, 0};  // 8 by 5.
  pcx.resize(128);
  pcx[65] = 1;
  pcx[66] = 8;
  pcx.insert(pcx.end(), 8 * 5, 1);
  pcx.insert(pcx.end(), {12, 0, 0, 0, 200, 100, 50});
  pcx.resize(pcx.size() + 254 * 3);
  ASSERT_TRUE(cinematic.open("victory.pcx"));
  for (const Time now : {Time(1s), Time(1h)}) cinematic.advance(now);
  EXPECT_FALSE(cinematic.finished());
  EXPECT_EQ(place_in({640, 480}), (Rect{0, 40, 640, 400}));
  EXPECT_EQ(renderer.uploads.at(0).pixels.at(0), (Rgba{200, 100, 50}));
}

TEST_F(Interlude, SaysWhyItCannotBeShown) {
  assets.files["video/short.cin"] = Bytes(100);
  assets.files["video/huge.cin"] = encode_cin({70000, 70000}, {});
  const auto refusal = [&](const char* name) { return cinematic.open(name).error().message; };
  EXPECT_EQ(refusal("gone.cin"), "video/gone.cin was not found");
  EXPECT_EQ(refusal("gone.pcx"), "pics/gone.pcx was not found");
  EXPECT_EQ(refusal("a.avi"), "a.avi is neither a .cin film nor a .pcx picture");
  EXPECT_EQ(refusal("short.cin"), "video/short.cin: it is too short to be a CIN file");
  EXPECT_EQ(refusal("huge.cin"),
            "video/huge.cin: it is 70000 by 70000 pixels, but each side must be from 1 to 1024");
  EXPECT_TRUE(cinematic.finished());
}

TEST_F(Interlude, ADamagedFilmEndsAtTheDamage) {
  assets.files["video/count.cin"].resize(kHeaderBytes + 8000);
  ASSERT_TRUE(cinematic.open("count.cin"));
  for (int ms = 0; ms <= 150; ms += 50) frame_at(ms * 1ms);
  EXPECT_TRUE(cinematic.finished());
  EXPECT_EQ(renderer.uploads.size(), 2U);
  EXPECT_EQ(assets.warnings.at(0), "video/count.cin: it is cut short in frame 2; the rest is skipped");
}

}  // namespace
}  // namespace bulkhead::testing
