#include <csignal>
#include <fstream>
#include <utility>

#include "rig.h"

namespace bulkhead::testing {
namespace {

using namespace std::chrono_literals;
using Sleep = ServiceTest;
using OldMap = ServiceTest;

constexpr int kPuppetsFrames = 22;  // A stat.
const std::string kTwentyFramesOld = "+set sv_max_map_age 0.000555";

TEST_F(Sleep, AnEmptyServerRunsNoFramesAndWakesOnceAMinute) {
  play();
  EXPECT_FALSE(is_asleep());
  fall_asleep();
  const int last = frame();
  EXPECT_LE(wake_ups_in(1h), 60);
  EXPECT_EQ(frame(), last);
}

TEST_F(Sleep, SoDoesOneWithNoMap) {
  play();
  run("killserver");
  skip(16s);
  EXPECT_LE(wake_ups_in(1h), 60);
  EXPECT_THAT(run("map two"), HasSubstr("Playing two"));
  pass_frames(2);
}

TEST_F(Sleep, QueriesAndWrongPasswordsAreAnsweredInSleep) {
  play({"+set rcon_password pw"});
  fall_asleep();
  EXPECT_THAT(query("status"), HasSubstr("\\mapname\\one"));
  EXPECT_THAT(query("getchallenge"), StartsWith("challenge"));
  EXPECT_THAT(query("rcon guess status"), HasSubstr("Bad rcon_password"));
  EXPECT_TRUE(is_asleep());
}

TEST_F(Sleep, ACommandWakesItAndOneThatWaitsKeepsItAwake) {
  play({"+set rcon_password pw", "+set sv_sleep_after 0.001"});
  fall_asleep();
  const int first = frame();
  run("alias later \"wait 5; echo done\"; later");
  EXPECT_GE(frame(), first + 5);

  fall_asleep();
  const int second = frame();
  EXPECT_EQ(query("rcon pw later"), "print\ndone\n");
  EXPECT_GE(frame(), second + 5);

  run("sv command \"wait 5; set mods_word finished; echo $mods_word\"");
  until_printed("finished");
}

TEST_F(Sleep, APlayerWakesItAndKeepsItAwake) {
  play();
  fall_asleep();
  TestClient& ann = join("ann");
  skip(20s);
  pass_frames(2);
  leave(ann);
  fall_asleep();
}

TEST_F(Sleep, AFaultIsRecoveredFromAtOnce) {
  play();
  const int process = game_process();
  fall_asleep();
  const int last = frame();
  kill(process, SIGKILL);
  until([&] { return frame() > last + 2; });
  EXPECT_NE(game_process(), process);
  fall_asleep();
}

TEST_F(Sleep, AWatchedLibraryIsReloaded) {
  play({"+set sv_game_watch 1"});
  fall_asleep();
  put("base/puppet/game.so", TestServer::mod("puppet_fixed"));
  until_printed("Reloaded game.so");
  EXPECT_FALSE(is_asleep());
}

TEST_F(Sleep, BotsKeepItAwakeUnlessTheAdminSaysOtherwise) {
  play();
  skip(12s);  // They may come late,
  pass_frames(2);
  run("sv put 1 0 0 0; sv hide 1");  // and be out of sight, as in an intermission.
  pass_frames(2);
  skip(20s);
  pass_frames(2);
  run("set sv_sleep_with_bots 1");
  fall_asleep();
}

TEST_F(Sleep, ItCanBeTurnedOffButNotByTheMod) {
  play({"+set sv_sleep_after 0"});
  run("sv force sv_sleep_after 1");
  skip(20s);
  pass_frames(2);
}

TEST_F(Sleep, AThreadThatBurnsTheCpuMeanwhileIsCaught) {
  play({"+set sv_game_idle_cpu 1", "+set sv_sleep_after 0.001"});
  run("sv burn");
  fall_asleep();
  until_printed("between calls");
}

// 32 bits of milliseconds last 24.9 days with a sign, and 49.7 without.
TEST_F(Sleep, NothingWrapsInYears) {
  play({"+set rcon_password pw"});
  for (const auto days : {25, 25, 400, 3650}) {
    fall_asleep();
    const int last = frame();
    skip(std::chrono::days(days));
    EXPECT_EQ(frame(), last);

    TestClient& ann = join("ann");
    EXPECT_THAT(query("status"), HasSubstr("\"ann\""));
    EXPECT_THAT(query("rcon pw sv say awake"), HasSubstr("said: awake"));
    const int recoveries = count("rung 1");
    run("sv fault segv");
    until_printed("rung 1", recoveries + 1);
    const std::size_t seen = ann.frames.size();
    until([&] { return ann.frames.size() > seen + 3; });
    EXPECT_EQ(ann.levels_loaded, 1);
    EXPECT_EQ(ann.frame().player.stats[kPuppetsFrames], ann.frame().number + 2);
    leave(ann);
  }
}

TEST_F(OldMap, StartsAgainInTheSameGameOnceTheLastPlayerHasLeft) {
  play();
  TestClient& ann = join("ann");
  run(kTwentyFramesOld.substr(1));
  pass_frames(25);
  EXPECT_EQ(count("Playing one"), 1);
  leave(ann);
  until_printed("Playing one", 2);
  EXPECT_EQ(count("longer than sv_max_map_age"), 1);
  EXPECT_EQ(count("call: Shutdown"), 0);
}

TEST_F(OldMap, StartsAgainUnderBots) {
  play({kTwentyFramesOld});
  run("sv put 1 0 0 0");
  until_printed("Playing one", 3);
}

TEST_F(OldMap, StaysInCoop) {
  play({kTwentyFramesOld, "+set deathmatch 0", "+set coop 1", "+set sv_sleep_after 0"});
  pass_frames(25);
  EXPECT_EQ(count("Loading one"), 1);
}

TEST_F(OldMap, GoesOnWithOneComplaintIfItsFileHasGone) {
  play({"+set sv_sleep_after 0"});
  std::filesystem::remove(path("base/baseq2/maps/one.bsp"));
  run(kTwentyFramesOld.substr(1));
  pass_frames(25);
  EXPECT_EQ(count("still running one"), 1);
}

// The times that it has been put to sleep, in all of its threads.
int naps_of(int pid) {
  int naps = 0;
  for (const auto& task : std::filesystem::directory_iterator(fmt::format("/proc/{}/task", pid))) {
    std::ifstream status(task.path() / "status");
    for (std::string word; status >> word;) {
      if (word == "voluntary_ctxt_switches:" && status >> word) naps += std::stoi(word);
    }
  }
  return naps;
}

// A busy machine can only make it take longer for the quiet to come.
TEST(SleepingProgram, ComesToRestWithItsInputClosedAndTheModsLogOpen) {
  TestServer server;
  server.play({"+set sv_sleep_after 0.1"});
  server.run("sv keep words now");
  server.close_input();
  const auto activity = [&] {
    int naps = naps_of(server.pid());
    for (const int child : server.children()) naps += naps_of(child);
    return naps;
  };
  const auto is_running = [&] {
    return read_file(fmt::format("/proc/{}/stat", server.pid())).find(") R ") != std::string::npos;
  };
  int last = -1;
  Time changed_at;
  server.until([&] {
    const Time now = std::chrono::steady_clock::now();
    if (const int naps = activity(); std::exchange(last, naps) != naps || is_running()) changed_at = now;
    return now - changed_at > 1500ms;
  });
  server.join("ann");
  server.wait_for("call: ClientBegin 1");
}

}  // namespace
}  // namespace bulkhead::testing
