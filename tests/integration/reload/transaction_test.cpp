// Builds that are refused or give way, the watch, and a reload among faults and rewinds.
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "fixture.h"
#include "host/core/files/disk.h"
#include "shared/base/hash.h"
#include "shared/protocol/configstrings.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCounter = R"(
  int count;
  void verb(const char* word) { if (IS("crash")) CRASH(); SHOW("%d", ++count); })";

class TransactionTest : public ReloadTest {
 protected:
  static std::string replay(const fs::path& bundle, std::vector<std::string> arguments = {}) {
    TestServer player;
    arguments.insert(arguments.begin(), {"--replay", bundle});
    player.spawn(arguments);
    player.wait_for_exit();
    return player.output();
  }
};

TEST_F(TransactionTest, ABadBuildIsRefusedAndTheOldOneGoesOnUntouched) {
  play(R"(
    #define API (B == 2 ? 4 : 3)
    #include "scaffold.h"
    int count;
    void missing(void);
    __attribute__((constructor)) void early(void) { if (B == 3) CRASH(); }
    void init(void) {
      if (B == 4) gi.error("no config");
      if (B == 5) missing();
      while (B == 6) continue;
    }
    void frame(void) {
      if (B != 7) return;
      FILE* file = fopen("scores.txt", "w"); fputs("spoilt", file); fclose(file);
      count = -100; edicts[1].client->age = 0; gi.bprintf(PRINT_HIGH, "from the trial\n"); CRASH();
    }
    void verb(const char* word) { SHOW("%d", ++count); })",
       {"+set sv_game_timeout 500"});
  server.run("set sv_game_load_timeout 500");
  const fs::path scores = server.folder().put("home/puppet/moddata/scores.txt", "kept");
  const std::string good = compile(source, 8);
  const std::pair<std::string, const char*> bad[] = {
      {compile(source, 2), "is for version 4 of the game API"},
      {compile(source, 3), "was killed by SIGSEGV in the reload"},
      {compile(source, 4), "raised the error \"no config\" in the reload"},
      {compile(source, 5), "undefined symbol: missing"},
      {compile(source, 6), "did not return within 500 ms in the reload"},
      {compile(source, 7), "was killed by SIGSEGV in RunFrame"},
      {"", "is empty"},
      {"MZ", "is a Windows DLL"},
      {good.substr(0, 5000), "is cut short"},
      {good.substr(0, good.size() - 100), "is cut short"},
      {good.substr(0, good.size() - 4000).append(4000, '\0'), "is cut short"}};
  int count = 0;
  for (const auto& [library, why] : bad) {
    install(library);
    EXPECT_THAT(server.act("game_reload"),
                ContainsRegex(fmt::format("Not reloaded: .*{}.*; the running build goes on", why)));
    EXPECT_EQ(show(), std::to_string(++count));
  }
  fs::remove(server.folder().path() / library_name);
  server.folder().put("base/baseq2/game.so", good);
  EXPECT_THAT(server.run("game_reload"), HasSubstr("puppet/game.so is missing"));
  expect_unbroken_on(1);
  EXPECT_EQ(read_file(scores), "kept");
  EXPECT_THAT(ann->printed, Not(HasSubstr("from the trial")));
  server.until([&] { return server.count("  frame at mod.c:") > 0; });
  expect_reloaded(8);
}

TEST_F(TransactionTest, RevertGoesBackAndForthAndRestartStartsAfresh) {
  play(kCounter);
  EXPECT_THAT(server.run("game_revert"), HasSubstr("no other build of this mod has run"));
  EXPECT_EQ(show(), "1");
  expect_reloaded(2);
  for (const int build : {1, 2}) {
    EXPECT_THAT(server.run("game_revert"), HasSubstr("Reverted game.so in "));
    expect_unbroken_on(build);
  }
  EXPECT_EQ(show(), "2");

  install("MZ");
  EXPECT_THAT(server.run("game_restart"), HasSubstr("still running one"));
  install(compile(source, 3));
  EXPECT_THAT(server.run("game_restart"), HasSubstr("Playing one"));
  server.until([&] { return ann->levels_loaded == 2 && ann->playing() && ann->frames.size() > 1; });
  EXPECT_EQ(stat(kStatBuild), 3);
  EXPECT_EQ(show(), "1");
  server.act("game_revert");
  EXPECT_EQ(stat(kStatBuild), 2);

  server.run("killserver");
  for (const char* command : {"game_reload", "game_revert", "game_restart"})
    EXPECT_THAT(server.run(command), HasSubstr("no game is running"));
}

TEST_F(TransactionTest, ABuildThatKeepsFaultingGivesWay) {
  play(kCounter);
  expect_reloaded(2);
  server.run("sv crash; sv crash");
  expect_unbroken_on(2);
  server.type("sv crash");
  server.wait_for("gives way to the last good one");
  server.wait_for("Reverted");
  expect_unbroken_on(1);
}

TEST_F(TransactionTest, ABuildWhoseFramesAllFailGivesWayWithoutARollback) {
  play("int run; void frame(void) { if (B == 2 && ++run > 3) CRASH(); }");
  EXPECT_THAT(reload(2), HasSubstr("Reloaded"));
  server.until([&] { return server.count("gave way to the last good build") > 0; });
  expect_unbroken_on(1);
  expect_reloaded(3);
}

TEST_F(TransactionTest, ABuildThatHasHardlyRunIsNoGoodOneAndARevertIsOnProbationToo) {
  play(
      "int armed; void verb(const char* word) { armed = 1; } void frame(void) { if (B > 1 && armed) CRASH(); "
      "}");
  const std::string third = compile(source, 3);
  expect_reloaded(2);
  install(third);
  EXPECT_THAT(server.run("game_reload"), HasSubstr("Reloaded"));
  server.run("sv arm");
  server.until([&] { return server.count("gave way to the last good build") == 1; });
  expect_unbroken_on(1);
  EXPECT_THAT(server.run("game_revert"), HasSubstr("Not reloaded"));
  expect_unbroken_on(1);
}

TEST_F(TransactionTest, ABuildThatWasRestartedGivesWayToo) {
  play("void frame(void) { if (B == 2 && frames > 5) CRASH(); }");
  install(compile(source, 2));
  server.run("game_restart");
  server.until([&] { return server.count("gave way to the last good build") == 1; });
  server.pass_frames(*ann, 2);
  EXPECT_EQ(stat(kStatBuild), 1);
  EXPECT_EQ(ann->levels_loaded, 2);
}

TEST_F(TransactionTest, AKillCostsNeitherTheReloadNorTheBuild) {
  play(kCounter);
  expect_reloaded(2);
  for (int microseconds = 0; microseconds < 6000; microseconds += 300) {
    const int game = server.running_process(), reverts = server.count("Reverted");
    server.type("game_revert");
    usleep(microseconds);
    kill(game, SIGKILL);
    server.until([&] { return server.count("Reverted") > reverts; });
    server.pass_frames(*ann, 2);
  }
  expect_unbroken_on(2);
  EXPECT_EQ(server.count("sandbox:"), 0);
}

TEST_F(TransactionTest, ABuildThatCannotLoadTheNextLevelGivesWay) {
  play(R"(
    void crash(const char* map, const char* entities, const char* spawn_point) { CRASH(); }
    void init(void) { if (B == 2) ge.SpawnEntities = crash; })");
  expect_reloaded(2);
  EXPECT_THAT(server.run("gamemap two"), AllOf(HasSubstr("gives way"), HasSubstr("Playing ")));
  server.until([&] { return ann->levels_loaded > 1 && ann->playing() && ann->frames.size() > 1; });
  EXPECT_EQ(stat(kStatBuild), 1);
}

TEST_F(TransactionTest, ItWorksWithoutStandingCheckpointsAndInAPause) {
  play(kCounter, {"+set sv_game_checkpoints 0", "+set rcon_password secret"});
  install("MZ");
  EXPECT_THAT(server.query("rcon secret game_reload"), HasSubstr("Not reloaded"));
  server.run("game_pause");
  install(compile(source, 2));
  EXPECT_THAT(server.query("rcon secret game_reload"), HasSubstr("Reloaded"));
  server.until([&] { return stat(kStatBuild) == 2 && server.standbys().empty(); });
  EXPECT_THAT(server.query("rcon secret game_inspect 1"), HasSubstr("inuse = 1"));
  EXPECT_THAT(server.run("game_rewind 1"), HasSubstr("there is no checkpoint"));
}

TEST_F(TransactionTest, AModCannotReloadItself) {
  play(
      R"(void verb(const char* word) { gi.AddCommandString("game_reload\ngame_restart\ngame_rewind 1\nset sv_game_watch 1\n"); })");
  install(compile(source, 2));
  server.run("sv now");
  server.pass_frames(*ann, 5);
  expect_unbroken_on(1);
}

TEST_F(TransactionTest, TheWatchFollowsRenamesAndOutwaitsAHalfWrittenFile) {
  server.folder().put("base/puppet/watch.cfg", "set sv_game_watch 1\n");
  play(kCounter, {"+exec watch.cfg"});
  const fs::path library = server.folder().path() / library_name;
  fs::rename(server.folder().put("base/puppet/new", compile(source, 2)), library);
  server.wait_for("Reloaded");
  expect_unbroken_on(2);

  const std::string third = compile(source, 3);
  std::ofstream file(library, std::ios::binary);
  server.pass_frames(*ann, 4);
  file << third.substr(0, third.size() - 500) << std::flush;
  server.wait_for("Not reloaded");
  file << third.substr(third.size() - 500) << std::flush;
  server.wait_for("Reloaded");
  expect_unbroken_on(3);

  install(third);
  server.pass_frames(*ann, 5);
  server.run("game_revert");
  server.pass_frames(*ann, 5);
  expect_unbroken_on(2);
  EXPECT_EQ(server.count("Reloaded"), 2);
  EXPECT_EQ(server.count("Not reloaded"), 1);
}

TEST_F(TransactionTest, RecoveryWorksAcrossAReload) {
  play(R"(
    #define EDICT_FIELDS int added[B];
    #include "scaffold.h"
    int damaged;
    void verb(const char* word) { damaged = 1; }
    void frame(void) { if (damaged && ++damaged > 3) CRASH(); })",
       {"+set sv_game_audit 1"});
  for (const int build : {2, 3}) {
    install(compile(source, build));
    server.type("game_reload");
    server.wait_for("Reloaded");
    kill(server.running_process(), SIGKILL);
    EXPECT_THAT(server.wait_for("Recovery: "), AllOf(HasSubstr("rung 1"), Not(HasSubstr("differs"))));
    expect_unbroken_on(build);
  }
}

TEST_F(TransactionTest, ABundleSaysWhichBuildsItNeeds) {
  play(kCounter);
  const std::string first = read_file(server.folder().path() / library_name);
  expect_reloaded(2);
  server.type("sv crash");
  const fs::path bundle = fs::path(server.wait_for("Crash report: ")).replace_extension(".replay");

  EXPECT_THAT(replay(bundle), AllOf(HasSubstr("it needs a build that is not installed"),
                                    HasSubstr(fingerprint(as_bytes(first)) + "  game.so, from frame 0")));
  const fs::path kept = server.folder().put("kept/any name", first).parent_path();
  EXPECT_THAT(replay(bundle, {"--builds", kept}),
              AllOf(HasSubstr("in 2 builds"), HasSubstr("the same fault"), Not(HasSubstr("diverges"))));
  EXPECT_THAT(replay(bundle, {"--builds", kept / "other"}), HasSubstr("there is no such file"));
  const fs::path fixed = server.folder().put("fixed.so", compile("int count;", 2));
  EXPECT_THAT(replay(bundle, {"--builds", kept, "--game", fixed}), HasSubstr("The crash is gone."));
  EXPECT_THAT(replay(bundle, {"--game", fixed}), HasSubstr("The crash is gone"));
}

TEST_F(TransactionTest, ARewindShowsTheSameMomentAgainOnTheNewBuild) {
  play(R"(
    #define EDICT_FIELDS int added[B];
    #include "scaffold.h"
    int draw; FILE* file;
    void frame(void) {
      draw = rand();
      if (!file) file = fopen("frames.txt", "a");
      fputc('.', file); fflush(file);
      gi.configstring(CS_GENERAL, frames < 100 ? "early" : "late");
    }
    void verb(const char* word) { SHOW("%d %d", frames, draw); })");
  server.run("game_pause; game_step 70");
  const std::string moment = show();
  const TestClient& bob = server.knock("bob");
  server.until([&] { return bob.state == TestClient::State::kLoading; });
  server.run("game_step 39");
  install(compile(source, 2));
  EXPECT_THAT(server.run("game_reload"), HasSubstr("Reloaded"));
  const fs::path log = server.folder().path() / "home/puppet/moddata/frames.txt";
  const std::size_t logged = read_file(log).size();

  EXPECT_THAT(server.run("game_rewind 4"), HasSubstr("Rewound 4 s\n"));
  EXPECT_EQ(show(), moment);
  EXPECT_EQ(read_file(log).size(), logged + 1);
  server.until(
      [&] { return stat(kStatFrames) == std::stoi(moment) && ann->configstrings[kCsGeneral] == "early"; });
  EXPECT_EQ(stat(kStatBuild), 2);

  server.run("game_step 20");
  EXPECT_THAT(server.run("game_rewind 2"), HasSubstr("Rewound 2 s\n"));
  EXPECT_EQ(show(), moment);
  EXPECT_THAT(server.run("game_rewind 3000"), HasSubstr("as far as the checkpoints reach"));
  for (const char* bad : {"0", "-1", "soon", "nan", "1e99"})
    EXPECT_THAT(server.run(fmt::format("game_rewind {}", bad)), HasSubstr("is no number of seconds"));

  server.run("game_pause");
  server.pass_frames(bob, 3);
  EXPECT_EQ(bob.frame().player.stats[kStatBuild], 2);
  EXPECT_EQ(ann->levels_loaded, 1);
  EXPECT_EQ(server.count("game fault"), 0);
}

TEST_F(TransactionTest, ARewindThatTheRunningBuildCannotFollowChangesNothing) {
  play(R"(
    void (*think)(void);
    #if B == 1
    void explode(void) { frames = 0; }
    void verb(const char* word) { think = IS("fire") ? explode : 0; }
    #endif)");
  server.run("game_pause; sv fire; game_step 20; sv land; game_step 5");
  install(compile(source, 2));
  EXPECT_THAT(server.run("game_reload"), HasSubstr("Reloaded"));
  EXPECT_THAT(server.run("game_rewind 2"),
              HasSubstr("Not rewound: at that time think points to the function explode"));
  server.run("game_pause 0");
  expect_unbroken_on(2);
  EXPECT_THAT(server.run("game_revert; game_rewind 2"), HasSubstr("Rewound 2 s"));
}

TEST_F(TransactionTest, ARewindDoesNotRunAStepAgainThatRewroteAFile) {
  play(R"(
    void verb(const char* word) { static int saves; FILE* file = fopen("save.txt", "w"); fprintf(file, "%d", ++saves); fclose(file); })");
  server.run("game_pause; game_step 10");
  for (int i = 0; i < 5; i++) server.run("sv save; game_step 10");
  EXPECT_THAT(server.run("game_rewind 3.5"), HasSubstr("since the steps after that cannot be run again"));
  EXPECT_EQ(read_file(server.folder().path() / "home/puppet/moddata/save.txt"), "5");
}

// Memory is a benchmark's to measure, but what would leak can be counted.
TEST_F(TransactionTest, ManyReloadsLeaveNothingBehind) {
  play(R"(
    #define EDICT_FIELDS int added[B];
    #include <fcntl.h>
    #include <malloc.h>
    #include "scaffold.h"
    FILE* file; int descriptor; char* text;
    void init(void) { file = fopen("log.txt", "a"); descriptor = open("/dev/null", O_RDONLY); text = calloc(1, 1 << 16); }
    void verb(const char* word) { SHOW("%zu", (mallinfo2().uordblks + mallinfo2().hblkhd) >> 10); })");
  expect_reloaded(2);
  const std::size_t keepers = server.count("PID namespace");
  server.run("game_pause");  // So that no checkpoint is being made while descriptors are counted.
  const auto held = [&] {
    server.run("game_step 3");
    server.until([&] { return server.children().size() == server.standbys().size() + keepers + 1; });
    const int game = server.running_process();
    const std::string maps = read_file(fmt::format("/proc/{}/maps", game));
    std::size_t libraries = 0;
    for (std::size_t at = 0; (at = maps.find("memfd:game.so", at + 1)) != maps.npos;) libraries++;
    return std::tuple(names_in(fmt::format("/proc/{}/fd", server.pid())).size(),
                      names_in(fmt::format("/proc/{}/fd", game)).size(), libraries);
  };
  for (int i = 0; i < 10; i++) server.run("game_revert");
  const auto before = held();
  const int kibibytes = std::stoi(show());
  for (int i = 0; i < 60; i++) ASSERT_THAT(server.run("game_revert"), HasSubstr("Reverted"));
  EXPECT_EQ(held(), before);
  EXPECT_LT(std::stoi(show()), kibibytes + 64);
}

}  // namespace
}  // namespace bulkhead::testing
