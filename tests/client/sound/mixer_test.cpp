#include "host/client/sound/mixer.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <numbers>

#include "host/client/sound/sound.h"
#include "tests/client/fakes/fakes.h"
#include "tests/client/sound/encoders/encoders.h"
#include "tests/support/chance.h"

namespace bulkhead::testing {
namespace {

using Frames = std::vector<Stereo>;

constexpr int kPlayer = 1;
constexpr Vec3 kAhead{50, 0, 0}, kLeft{0, 50, 0}, kRight{0, -50, 0};

// A steady level shows the gain in each ear as it is.
Recording steady(double level, double seconds = 1) {
  return {{8000, 1},
          std::vector(static_cast<std::size_t>(seconds * 8000), static_cast<std::int16_t>(level * 32768))};
}

float largest_step(const Frames& frames) {
  float step = 0;
  for (std::size_t i = 1; i < frames.size(); i++)
    step = std::max(step, std::abs(frames[i].left - frames[i - 1].left));
  return step;
}

float peak(const Frames& frames) {
  float most = 0;
  for (const Stereo& frame : frames) most = std::max({most, std::abs(frame.left), std::abs(frame.right)});
  return most;
}

::testing::AssertionResult is_near(Stereo heard, Stereo expected) {
  if (std::abs(heard.left - expected.left) + std::abs(heard.right - expected.right) < 0.001F)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "heard " << heard.left << ", " << heard.right;
}

class Mixing : public ::testing::Test {
 protected:
  Mixing() {
    set("s_volume", "1");
    set("ogg_volume", "1");
  }

  void set(const char* name, const char* value) { ASSERT_TRUE(cvars.set(Rights::kLocal, name, value)); }
  SoundId add(const Recording& sound) {
    const std::string name = fmt::format("{}.wav", assets.files.size());
    assets.files["sound/" + name] = encode_wav(sound);
    return mixer.sound(name);
  }
  Frames listen(double seconds) {
    mixer.update({.origin = {}, .entity = kPlayer}, loops, [&](int) { return entity_origin; });
    Frames frames(std::lround(seconds * kMixRate));
    mixer.mix(frames);
    return frames;
  }
  Stereo settled() { return listen(0.02).back(); }
  Stereo alone(const SoundPlay& sound) {
    mixer.stop_sounds();
    mixer.play(sound);
    return settled();
  }

  CvarTable cvars;
  SoundSettings settings{cvars};
  FakeAssets assets;
  Mixer mixer{settings, assets};
  std::vector<SoundLoop> loops;
  Vec3 entity_origin = kAhead;
};

TEST_F(Mixing, PlacesSoundsAsQuakeDoes) {
  const SoundId half = add(steady(0.5));
  const auto at = [&](Vec3 origin, float attenuation) {
    return alone({.sound = half, .origin = origin, .attenuation = attenuation});
  };
  EXPECT_TRUE(is_near(at(kAhead, 1), {0.25, 0.25}));
  EXPECT_TRUE(is_near(at(kLeft, 1), {0.5, 0}));
  EXPECT_TRUE(is_near(at({0, -1080, 0}, 1), {0, 0.25}));
  EXPECT_TRUE(is_near(at({0, -580, 0}, 2), {0, 0.25}));
  EXPECT_TRUE(is_near(at({0, -280, 0}, 3), {0, 0.2}));
  EXPECT_TRUE(is_near(at({0, -2080, 0}, 1), {0, 0}));
  EXPECT_TRUE(is_near(at({0, -9000, 0}, 0), {0.5, 0.5}));
  EXPECT_TRUE(
      is_near(alone({.sound = half, .entity = kPlayer, .origin = kLeft, .volume = 0.5}), {0.25, 0.25}));
}

TEST_F(Mixing, StereoIsKeptUnlessTheSoundHasAPlace) {
  Recording left_only{{8000, 2}, {}};
  for (int i = 0; i < 800; i++) left_only.samples.insert(left_only.samples.end(), {16384, 0});
  const SoundId sound = add(left_only);
  EXPECT_TRUE(is_near(alone({.sound = sound, .attenuation = 0}), {0.5, 0}));
  EXPECT_TRUE(is_near(alone({.sound = sound, .origin = kRight}), {0, 0.25}));
}

TEST_F(Mixing, FollowsAnEntityAndStopsWithoutAClick) {
  entity_origin = kRight;
  EXPECT_TRUE(is_near(alone({.sound = add(steady(0.5)), .entity = 7}), {0, 0.5}));
  entity_origin = kLeft;
  Frames heard = listen(0.02);
  EXPECT_TRUE(is_near(heard.back(), {0.5, 0}));
  mixer.begin_level();
  for (const Stereo& frame : listen(0.02)) heard.push_back(frame);
  EXPECT_LT(heard.front().left, 0.002F);
  EXPECT_EQ(heard.back(), Stereo{});
  EXPECT_LT(largest_step(heard), 0.002F);
}

TEST_F(Mixing, ASoundCutsOffItsChannelWhenItStarts) {
  const SoundId quiet = add(steady(0.1)), loud = add(steady(0.2));
  mixer.play({.sound = quiet, .entity = 7, .channel = 1, .attenuation = 0});
  mixer.play({.sound = loud, .entity = 7, .channel = 1, .attenuation = 0, .delay = 0.1});
  EXPECT_TRUE(is_near(listen(0.095).back(), {0.1, 0.1}));
  EXPECT_TRUE(is_near(settled(), {0.2, 0.2}));

  mixer.play({.sound = quiet, .entity = 8, .channel = 1, .attenuation = 0});
  for (int i = 0; i < 2; i++) mixer.play({.sound = quiet, .entity = 7, .channel = 0, .attenuation = 0});
  EXPECT_TRUE(is_near(settled(), {0.5, 0.5}));
}

TEST_F(Mixing, WhenAllAreBusyTheShortestGoesButNotTheListenersOwn) {
  const SoundId brief = add(steady(0.25, 0.5)), silent = add(steady(0, 2));
  mixer.play({.sound = brief, .entity = kPlayer});
  mixer.play({.sound = brief, .origin = kLeft});
  mixer.play({.sound = brief, .origin = Vec3{9000, 0, 0}});
  for (std::size_t i = 0; i < Channels::kMaxPlaying - 2; i++) mixer.play({.sound = silent});
  EXPECT_TRUE(is_near(settled(), {0.5, 0.25})) << "the one out of earshot goes first";
  for (int i = 0; i < 100; i++) mixer.play({.sound = silent});
  EXPECT_TRUE(is_near(settled(), {0.25, 0.25}));
}

TEST_F(Mixing, ASoundEndsUnlessItHasACue) {
  Recording sound = steady(0.25, 0.01);
  EXPECT_EQ(alone({.sound = add(sound), .attenuation = 0}), Stereo{});
  sound.loop_start = 40;
  std::fill_n(sound.samples.begin(), 40, 0);
  EXPECT_TRUE(is_near(alone({.sound = add(sound), .attenuation = 0}), {0.25, 0.25}));
  EXPECT_LT(largest_step(listen(0.1)), 1e-5F);
}

TEST_F(Mixing, EqualLoopsMergeAndStopWhenTheyAreNotNamed) {
  const SoundId hum = add(steady(0.5, 0.01));
  loops = {{hum, {0, 280, 0}}};
  EXPECT_TRUE(is_near(settled(), {0.2, 0}));
  loops = {{hum, kLeft}, {hum, kLeft}, {hum, kAhead}};
  EXPECT_TRUE(is_near(settled(), {0.5, 0.25}));
  loops.clear();
  EXPECT_EQ(settled(), Stereo{});
}

// How far the left ear is from a sine wave that began `start` seconds before.
double error_from_tone(const Frames& frames, double hertz, double start) {
  double error = 0;
  for (std::size_t i = 1000; i < frames.size(); i++) {
    const double time = start + static_cast<double>(i) / kMixRate;
    error = std::max(error, std::abs(frames[i].left - 0.5 * std::sin(2 * std::numbers::pi * hertz * time)));
  }
  return error;
}

TEST_F(Mixing, ALoopKeepsItsPhaseWhileItIsAway) {
  const SoundId hum = add(tone({8000, 1}, 20, 0.05));
  listen(0.013);
  loops = {{hum, kLeft}};
  EXPECT_LT(error_from_tone(listen(0.1), 20, 0.013), 0.001);
  loops.clear();
  listen(0.017);
  loops = {{hum, kLeft}};
  EXPECT_LT(error_from_tone(listen(0.1), 20, 0.13), 0.001);
}

TEST_F(Mixing, AToneStaysPureAtAnyRate) {
  for (const int rate : {8000, 11025, 22050, 44100, 48000, 64000, 96000, 192000, 384000}) {
    const double hertz = std::min(rate, kMixRate) / 4.0;
    mixer.play({.sound = add(tone({rate, 1}, hertz, 0.06)), .attenuation = 0});
    EXPECT_LT(error_from_tone(listen(0.05), hertz, 0), 0.002) << rate;
    listen(0.02);
  }
  alone({.sound = add(tone({96000, 1}, 40000, 0.06)), .attenuation = 0});
  EXPECT_LT(peak(listen(0.02)), 0.001F) << "what the output cannot carry is not folded into what it can";
}

TEST_F(Mixing, ALoudMixIsTurnedDownAndNotClipped) {
  const SoundId sound = add(tone({8000, 1}, 200, 0.2, 1));
  for (int i = 0; i < 10; i++) mixer.play({.sound = sound, .attenuation = 0});
  EXPECT_LE(peak(listen(0.02)), 1);
  Frames heard = listen(0.1);
  EXPECT_GT(peak(heard), 0.9F);
  for (Stereo& frame : heard) frame = frame * 0.5F;
  EXPECT_LT(error_from_tone(heard, 200, 0.02), 0.02);
}

TEST_F(Mixing, ObeysTheVolumeAndTheFocus) {
  set("s_volume", "0.5");
  EXPECT_TRUE(is_near(alone({.sound = add(steady(0.5)), .attenuation = 0}), {0.25, 0.25}));
  mixer.set_focus(false);
  EXPECT_EQ(settled(), Stereo{});
  set("s_mute_unfocused", "0");
  EXPECT_TRUE(is_near(settled(), {0.25, 0.25}));
  set("s_enable", "0");
  EXPECT_EQ(settled(), Stereo{});
}

TEST_F(Mixing, ABadSoundIsSilentWithOneWarning) {
  assets.files["sound/bad.wav"] = {1, 2, 3};
  assets.files["players/male/jump1.wav"] = encode_wav(steady(0.5));
  EXPECT_EQ(mixer.sound("gone.wav"), SoundId::kNone);
  EXPECT_EQ(mixer.sound("bad.wav"), SoundId::kNone);
  EXPECT_NE(mixer.sound("#players/male/jump1.wav"), SoundId::kNone);
  EXPECT_EQ(assets.warnings, (std::vector<std::string>{"sound/gone.wav was not found",
                                                       "sound/bad.wav: it is not a WAV file"}));
}

TEST_F(Mixing, ALevelsSoundsHaveABudget) {
  Mixer small(settings, assets, {.names = 3, .bytes = 20000});
  for (const char* name : {"a", "b"}) assets.files[name] = encode_wav(steady(0.5));
  const SoundId first = small.sound("#a");
  EXPECT_NE(first, SoundId::kNone);
  for (const char* name : {"#b", "#c", "#d"}) EXPECT_EQ(small.sound(name), SoundId::kNone);
  EXPECT_EQ(small.sound("#a"), first);
  EXPECT_EQ(assets.warnings.size(), 2U);
  small.begin_level();
  EXPECT_NE(small.sound("#b"), SoundId::kNone);
}

TEST_F(Mixing, MusicRepeatsAndGoesOnThroughALevelChange) {
  assets.files["music/02.ogg"] = encode_ogg(tone({22050, 2}, 100, 0.3));
  mixer.play_music("2");
  listen(0.105);
  mixer.begin_level();
  mixer.play_music("02");
  EXPECT_LT(error_from_tone(listen(0.7), 100, 0.105), 0.06);
  mixer.play_music("0");
  EXPECT_EQ(settled(), Stereo{});
  EXPECT_TRUE(assets.warnings.empty());
}

TEST_F(Mixing, MusicIsFoundUnderItsUsualNames) {
  assets.files["music/track03.ogg"] = assets.files["music/act/boss.ogg"] =
      encode_ogg(tone({22050, 1}, 100, 0.3));
  for (const char* track : {"3", "act/boss", "track03", "music/act/boss.ogg"}) {
    mixer.play_music(track);
    settled();
    EXPECT_GT(peak(listen(0.02)), 0.4F) << track;
  }
  mixer.play_music("4");
  EXPECT_EQ(settled(), Stereo{});
  EXPECT_EQ(assets.warnings.at(0), "music/04.ogg was not found, so this level has no music");
}

TEST_F(Mixing, DamagedMusicStopsWithAWarning) {
  Bytes& file = assets.files["music/02.ogg"] = encode_ogg(tone({22050, 1}, 100, 0.3));
  file.back() ^= 1;
  mixer.play_music("2");
  listen(0.3);
  EXPECT_EQ(settled(), Stereo{});
  EXPECT_TRUE(assets.warnings.at(0).starts_with("music/02.ogg: it is damaged at byte"));
}

TEST_F(Mixing, StreamedPiecesJoinWithoutASeam) {
  const Recording sound = tone({22050, 2}, 1000, 0.2);
  const std::span<const std::int16_t> samples(sound.samples);
  mixer.stream(samples.first(3150), 22050, 2);
  listen(0.06);
  mixer.stream(samples.subspan(3150), 22050, 2);
  EXPECT_LT(error_from_tone(listen(0.13), 1000, 0.06), 0.002);
  EXPECT_EQ(listen(0.03).back(), Stereo{});
}

TEST_F(Mixing, AnyNumbersGiveSoundWithinFullScale) {
  Chance chance(1);
  const SoundId sound = add(tone({11025, 1}, 500, 0.1, 1));
  const auto number = [&] {
    constexpr float kUsual[] = {0, 1, -1, 100, NAN, INFINITY, -INFINITY};
    return chance.one_in(4) ? chance.any<float>() : kUsual[chance.below(std::size(kUsual))];
  };
  const auto place = [&](int = 0) { return Vec3{number(), number(), number()}; };
  const auto id = [&] { return chance.one_in(8) ? chance.any<SoundId>() : sound; };
  Frames heard(37);
  for (int i = 0; i < 2000; i++) {
    mixer.play({id(), chance.below(4) - 1, chance.any<int>(), place(), number(), number(), number()});
    mixer.stream(std::vector<std::int16_t>(7, 30000), chance.below(400000) - 1000, chance.below(4));
    const SoundLoop loop{id(), place()};
    mixer.update({place(), place(), kPlayer}, {&loop, 1}, place);
    mixer.mix(heard);
    for (const Stereo& frame : heard) ASSERT_TRUE(std::abs(frame.left) <= 1 && std::abs(frame.right) <= 1);
  }
}

TEST_F(Mixing, NoDeviceIsOneLineAndARestartTriesAgain) {
  assets.files["sound/a.wav"] = encode_wav(steady(0.5));
  std::vector<std::string> lines;
  setenv("SDL_AUDIODRIVER", "none-such", 1);
  Sound sound(settings, assets, [&](std::string_view line) { lines.emplace_back(line); });
  sound.restart();
  EXPECT_FALSE(sound.has_device());
  const SoundId id = sound.audio().sound("a.wav");
  sound.audio().play({.sound = id});

  setenv("SDL_AUDIODRIVER", "dummy", 1);
  sound.restart();
  EXPECT_TRUE(sound.has_device());
  EXPECT_EQ(sound.audio().sound("a.wav"), id);
  set("s_enable", "0");
  sound.restart();
  EXPECT_FALSE(sound.has_device());
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_TRUE(lines[0].starts_with("No audio device could be opened"));
}

}  // namespace
}  // namespace bulkhead::testing
