// The parts of the server that need neither a network nor a game process.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/core/log.h"
#include "host/core/net/token_bucket.h"
#include "host/server/admin/command_line.h"
#include "host/server/match/game_clock.h"
#include "host/server/match/map_file.h"
#include "host/server/match/restart_policy.h"
#include "mods/arena/mapbuilder/build_map.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using List = std::vector<std::string>;

constexpr Time kStart{1000h};

TEST(GameClock, NeitherRoundingNorLatenessAddsUpOverDays) {
  constexpr std::int64_t kFrames = 3 * 864000;
  for (const std::int64_t thousandths : {333, 1000, 7001}) {
    GameClock clock;
    clock.set_scale(kStart, static_cast<double>(thousandths) / 1000);
    clock.restart(kStart);
    for (int frame = 1; frame < kFrames; frame++) clock.frame_started(clock.due() + Duration(frame));
    const Time exact = kStart + GameClock::kFrame * kFrames * 1000 / thousandths;
    EXPECT_LE(std::chrono::abs(clock.due() - exact), 1ns) << thousandths;
  }
}

TEST(GameClock, APauseKeepsWhatWasLeftOfTheFrame) {
  GameClock clock;
  clock.restart(kStart);
  clock.set_scale(kStart + 40ms, 0);
  EXPECT_EQ(clock.due(), kNever);
  clock.set_scale(kStart + 1h, 1e-300);
  EXPECT_EQ(clock.due(), kNever);
  clock.set_scale(kStart + 2h, 2);
  EXPECT_EQ(clock.due(), kStart + 2h + 30ms);
}

TEST(GameClock, AShortStallIsMadeUpAndALongOneIsNot) {
  GameClock clock;
  clock.restart(kStart);
  clock.frame_started(kStart + 300ms);
  EXPECT_EQ(clock.due(), kStart + 200ms);
  clock.frame_started(kStart + 5s);
  EXPECT_EQ(clock.due(), kStart + 5100ms);
}

TEST(RestartPolicy, ALevelThatKeepsFailingGivesWayToOneThatWorked) {
  RestartPolicy policy;
  EXPECT_TRUE(
      policy.decide({.loading = true, .provoked = false, .frames_played = 0, .has_fallback = true}, {})
          .fall_back);
  for (const bool falls_back : {false, false, true, false}) {
    EXPECT_EQ(
        policy.decide({.loading = false, .provoked = false, .frames_played = 9, .has_fallback = true}, {})
            .fall_back,
        falls_back);
  }
}

TEST(RestartPolicy, RareFaultsNeverAddUp) {
  for (const bool provoked : {false, true}) {
    RestartPolicy policy;
    for (int i = 0; i < 20; i++) {
      const auto decision = policy.decide(
          {.loading = false, .provoked = provoked, .frames_played = provoked ? 1 : 50, .has_fallback = true},
          Time() + i * (provoked ? 11s : 360s));
      EXPECT_TRUE(!decision.fall_back && decision.delay == 0s);
    }
  }
}

TEST(RestartPolicy, ALevelThatFailsEveryMinuteGivesWayToo) {
  RestartPolicy policy;
  for (int minute = 1; minute <= 5; minute++) {
    const auto decision =
        policy.decide({.loading = false, .provoked = false, .frames_played = 600, .has_fallback = true},
                      Time() + minute * 60s);
    EXPECT_EQ(decision.fall_back, minute == 5);
  }
}

TEST(RestartPolicy, ProvokedFaultsThatNeverEndAreSlowedDownOnTheSameLevel) {
  RestartPolicy policy;
  for (int i = 1; i <= 10; i++) {
    const auto decision =
        policy.decide({.loading = false, .provoked = true, .frames_played = 4, .has_fallback = true}, {});
    EXPECT_FALSE(decision.fall_back);
    EXPECT_EQ(decision.delay > 0s, i > 8);
  }
}

TEST(RestartPolicy, WithNothingToFallBackOnItWaitsLongerEachTime) {
  constexpr RestartPolicy::Circumstances kHopeless{
      .loading = true, .provoked = false, .frames_played = 0, .has_fallback = false};
  RestartPolicy policy;
  for (const auto delay : {0ms, 0ms, 500ms, 1000ms, 2000ms, 4000ms, 8000ms, 16000ms}) {
    EXPECT_EQ(policy.decide(kHopeless, {}).delay, delay);
  }
  for (int i = 0; i < 100; i++) EXPECT_EQ(policy.decide(kHopeless, {}).delay, 30s);
  policy.forgive();
  EXPECT_EQ(policy.decide(kHopeless, {}).delay, 0s);
}

TEST(MapRequest, HasAUnitMarkASpawnPointAndASuccessor) {
  const MapRequest request = *MapRequest::parse("*intro.CIN+Maps/sub\\base1.BSP$start+base2$gate");
  EXPECT_TRUE(request.new_unit);
  EXPECT_EQ((List{request.name, request.spawn_point, request.next}),
            (List{"sub/base1", "start", "base2$gate"}));
  EXPECT_FALSE(MapRequest::parse("base1")->new_unit);
}

TEST(MapRequest, ANameMustBeAMapsAndFitAConfigstring) {
  for (const char* bad : {"", "*", "$start", ".bsp", "end.pcx", "a.cin+b.dm2", "a+b;quit", "a\"", "a\nb"}) {
    EXPECT_FALSE(MapRequest::parse(bad)) << bad;
  }
  EXPECT_TRUE(MapRequest::parse(std::string(54, 'a')));
  EXPECT_FALSE(MapRequest::parse(std::string(55, 'a')));
}

class MapFileTest : public ::testing::Test {
 protected:
  MapFileTest() { scratch.put("baseq2/maps/Room.bsp", as_text(*build_map("room 0 0 0 128 128 128"))); }

  Result<std::shared_ptr<const MapFile>> load(const std::string& name,
                                              std::string_view overrides = "") const {
    const SearchPath files({scratch.path(), scratch.path(), "baseq2"}, [](std::string_view) {});
    return MapFile::load(files, name, overrides);
  }

  testing::Scratch scratch;
};

TEST_F(MapFileTest, AnEntFileTakesThePlaceOfTheMapsEntities) {
  EXPECT_THAT((*load("room"))->entities, HasSubstr("worldspawn"));
  scratch.put("baseq2/maps/room.ent", "\xef\xbb\xbf{ a b }\r\n");
  scratch.put("baseq2/other/room.ent", "{ c d }");
  EXPECT_EQ((*load("room"))->entities, "{ a b }\n");
  EXPECT_EQ((*load("room", "other"))->entities, "{ c d }");
}

TEST_F(MapFileTest, EntitiesFromOutsideMustBeAnEntFile) {
  const std::filesystem::path link = scratch.path() / "baseq2/maps/room.ent";
  std::filesystem::create_symlink(scratch.put("store/room.ent", "{ a b }"), link);
  EXPECT_EQ((*load("room"))->entities, "{ a b }");
  std::filesystem::remove(link);
  std::filesystem::create_symlink(scratch.put("store/keys", "{ a b }"), link);
  EXPECT_THAT(load("room").error().message, HasSubstr("a link leads out"));
}

TEST_F(MapFileTest, TheHeaderIsCheckedFirstAndAModsOwnMapMustBeSmall) {
  std::filesystem::resize_file(scratch.put("baseq2/maps/zeros.bsp", ""), 300 << 20);
  EXPECT_THAT(load("zeros").error().message, HasSubstr("zeros.bsp: this is not a Quake II map"));

  const auto own =
      scratch.put("baseq2/moddata/maps/own.bsp", testing::read_file(scratch.path() / "baseq2/maps/Room.bsp"));
  EXPECT_TRUE(load("own"));
  std::filesystem::resize_file(own, 17 << 20);
  EXPECT_THAT(load("own").error().message, HasSubstr("the limit is 16777216"));
  std::filesystem::rename(own, scratch.path() / "baseq2/maps/own.bsp");
  EXPECT_TRUE(load("own"));
}

TEST_F(MapFileTest, AnErrorNamesTheFile) {
  scratch.put("baseq2/maps/bad.bsp", "IBSP");
  scratch.put("baseq2/maps/room.ent", "{ }\n{ a");
  EXPECT_THAT(load("rom").error().message, HasSubstr("maps/rom.bsp"));
  EXPECT_THAT(load("bad").error().message, HasSubstr("maps/bad.bsp: "));
  EXPECT_THAT(load("room").error().message, HasSubstr("maps/room.ent: line 2: "));
  EXPECT_FALSE(load("../maps/room"));
}

TEST(CommandLine, SettingsAreTakenOutAndCommandsKeepTheirOrder) {
  const CommandLine line =
      *CommandLine::parse(List{"+exec", "a.cfg", "+set", "a", "+1", "+set b \"x y\"", "+map", "dm1", "+SET",
                               "A", "--help", "+set", "c", "", "s", "--version"});
  EXPECT_EQ(line.commands, (List{"exec a.cfg", "map dm1", "set c \"\" s"}));
  EXPECT_EQ(line.setting("a"), "--help");
  EXPECT_EQ(line.setting("b"), "x y");
  EXPECT_EQ(line.setting("c"), "");
  EXPECT_FALSE(line.setting("d"));
  EXPECT_TRUE(line.wants_version && !line.wants_help);
}

TEST(CommandLine, EachArgumentStaysOneLiteralWord) {
  EXPECT_EQ(CommandLine::parse(List{"+say", "a b", "c;quit", "$d", "//e", "\xe9"})->commands,
            List{"say \"a b\" \"c;quit\" \"$d\" \"//e\" \"\xe9\""});
}

TEST(CommandLine, MistakesAreRefused) {
  for (const List& bad : {List{"dm1"}, List{"+map", "--port"}, List{"+set", "a"},
                          List{"+set", "a", "+map", "dm1"}, List{"+say", "a\"b"}}) {
    EXPECT_FALSE(CommandLine::parse(bad)) << bad.back();
  }
}

TEST(Log, LinesStartFreshAndWarningsComeOnce) {
  std::string output;
  Log log([&](std::string_view text) { output += text; });
  log.write("\x1b[2Jhalf");
  log.write("");
  log.line("{} line", 1);
  for (const char* warning : {"a", "b", "a"}) log.warn_once(warning);
  EXPECT_EQ(output, ".[2Jhalf\n1 line\nwarning: a\nwarning: b\n");
}

TEST(TokenBucket, ItSavesUpOneSecondAndRepaysItsDebt) {
  TokenBucket bucket(1000);
  EXPECT_TRUE(bucket.allows(kStart));
  bucket.spend(3000);
  EXPECT_FALSE(bucket.allows(kStart + 1999ms));
  EXPECT_TRUE(bucket.allows(kStart + 2001ms));
}

TEST(TokenBucket, AGreedySpenderGetsTheRate) {
  TokenBucket bucket(1000);
  int spent = 0;
  for (Time now = kStart; now <= kStart + 100s; now += 10ms) {
    for (; bucket.allows(now); spent += 70) bucket.spend(70);
  }
  EXPECT_NEAR(spent, 101000, 70);
}

}  // namespace
}  // namespace bulkhead
