// The modder's tools: a debugger, AddressSanitizer, core dumps, and pausing and stepping.
#include <elf.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "host/supervisor/confine/sanitizer.h"
#include "host/supervisor/confine/warden.h"
#include "recovery_fixture.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ContainsRegex;
using ::testing::EndsWith;

class DebuggingTest : public RecoveryTest {
 protected:
  // Lets time pass when no frames come. The harness sleeps 5 ms between two of a client's moves.
  void pass_moves(int count) {
    const int wanted = ann->moves_made + count;
    server.until([&] { return ann->moves_made >= wanted || !ann->playing(); });
  }

  void wait_until_told(const std::string& text) {
    server.until([&] { return ann->printed.find(text) != std::string::npos; });
  }

  int frames_run() {
    server.type("sv frames");
    return std::stoi(server.wait_for("frames: "));
  }
};

// The test is the debugger, and has stopped the game process. Like gdb at its prompt, it reaps nothing.
class DebuggerTest : public DebuggingTest {
 protected:
  void SetUp() override {
    play({"+set rcon_password pw"});
    game = server.running_process();
    if (ptrace(PTRACE_SEIZE, game, nullptr, nullptr) != 0) GTEST_SKIP() << "this machine allows no debugger";
    ASSERT_EQ(ptrace(PTRACE_INTERRUPT, game, nullptr, nullptr), 0);
    ASSERT_EQ(waitpid(game, nullptr, __WALL), game);
    server.wait_for(fmt::format("A debugger (process {}) holds the game", getpid()));
  }

  void TearDown() override {
    // This succeeds only while the test traces it.
    if (game > 0 && waitpid(game, nullptr, WNOHANG | __WALL) == 0 && kill(game, SIGKILL) == 0)
      waitpid(game, nullptr, __WALL);
  }

  int game = 0;
};

TEST_F(DebuggerTest, TheWatchdogWaitsAndClientsStay) {
  EXPECT_THAT(server.run("game_debug"), AllOf(HasSubstr("gdb -iex 'set sysroot /' "),
                                              HasSubstr(fmt::format("bulkhead-gameproc -p {}\n", game))));
  wait_until_told("stopped in a debugger");
  bob->command("say queued");
  pass_moves(700);  // More than a step can hold.
  EXPECT_THAT(server.query("rcon pw status"), AllOf(HasSubstr("ann"), HasSubstr("bob")));

  ASSERT_EQ(ptrace(PTRACE_DETACH, game, nullptr, nullptr), 0);
  server.wait_for("said: queued");
  server.pass_frames(*ann, 3);
  expect_unbroken(false);
  EXPECT_EQ(server.running_process(), game);
  EXPECT_EQ(server.count("holds the game"), 1);
}

TEST_F(DebuggerTest, AProcessThatIsKilledThereIsRecovered) {
  ASSERT_EQ(kill(game, SIGKILL), 0);
  EXPECT_THAT(server.wait_for("game fault: "), HasSubstr("was killed by SIGKILL"));
  EXPECT_THAT(recovery(), StartsWith("rung 1"));
  server.run("map two");
  wait_for_level(*ann, 1);
}

TEST_F(DebuggerTest, QuitDoesNotWaitForIt) {
  server.type("quit");
  EXPECT_EQ(server.wait_for_exit(), 0);
  EXPECT_EQ(ann->state, TestClient::State::kDropped);
}

TEST_F(DebuggingTest, AHangIsOneAgainOnceTheDebuggerHasGone) {
  play({"+set sv_game_timeout 400"});
  const int game = server.running_process();
  if (ptrace(PTRACE_SEIZE, game, nullptr, nullptr) != 0) GTEST_SKIP() << "this machine allows no debugger";
  server.type("sv fault sleep");
  server.wait_for("holds the game");
  pass_moves(200);
  EXPECT_EQ(server.count("game fault"), 0);

  ASSERT_EQ(ptrace(PTRACE_INTERRUPT, game, nullptr, nullptr), 0);
  ASSERT_EQ(waitpid(game, nullptr, __WALL), game);
  ASSERT_EQ(ptrace(PTRACE_DETACH, game, nullptr, nullptr), 0);
  EXPECT_THAT(server.wait_for("game fault: "), HasSubstr("did not return within 400 ms"));
}

TEST_F(DebuggingTest, AModCannotPassForBeingDebugged) {
  put("base/puppet/game.so", TestServer::mod("puppet_tracing"));
  server.play({"+set sv_game_timeout 400"});
  server.type("sv fault loop");
  EXPECT_THAT(server.wait_for("game fault: "), HasSubstr("did not return within 400 ms"));
  EXPECT_THAT(server.output(), AllOf(HasSubstr("may not call ptrace"), Not(HasSubstr("holds the game"))));
}

class SanitizerTest : public DebuggingTest {
 protected:
  void SetUp() override {
    if (!kLimitsAddressSpace) GTEST_SKIP() << "this build has the runtime in every game process";
  }

  void install() { put("base/puppet/game.so", TestServer::mod("puppet_asan")); }
};

TEST_F(SanitizerTest, TheModChoosesOnlyTheRuntimesVersion) {
  using namespace std::string_view_literals;
  EXPECT_THAT(sanitizer_runtime_for(as_bytes(TestServer::mod("puppet_asan"))), StartsWith("libasan.so."));
  EXPECT_EQ(sanitizer_runtime_for(as_bytes(TestServer::mod("puppet"))), "");
  EXPECT_EQ(sanitizer_runtime_for(as_bytes("__asan_init\0/tmp/libasan.so.6\0"sv)), "libasan.so.6");
  EXPECT_EQ(sanitizer_runtime_for(as_bytes("__asan_init\0libasan.so.6/../x.so\0"sv)), "");
}

TEST_F(SanitizerTest, ItNeedsTheAdminsConsent) {
  play({"+set rcon_password pw"});
  install();
  server.query("rcon pw set sv_game_debug 1");
  server.act("sv force sv_game_debug 1");
  EXPECT_THAT(server.run("map two"), AllOf(HasSubstr("game.so was built with AddressSanitizer"),
                                           HasSubstr("set sv_game_debug 1"), HasSubstr("still running one")));
  EXPECT_THAT(server.run("set sv_game_debug 1; map two"), HasSubstr("Playing two"));
}

TEST_F(SanitizerTest, ItsReportNamesTheLineAndTheMatchGoesOn) {
  install();
  play({"+set sv_game_debug 1"});
  bob->command("configstring 100 3000");
  server.wait_for("ERROR: AddressSanitizer: stack-buffer-overflow");
  EXPECT_THAT(server.wait_for("#0 "), ContainsRegex("in configstring .*puppet_verbs.c:[0-9]+"));
  EXPECT_THAT(server.wait_for("game fault: "),
              HasSubstr("SIGABRT in ClientCommand \"configstring\" for bob"));
  EXPECT_THAT(recovery(), StartsWith("rung 1"));
  EXPECT_THAT(read_file(server.wait_for("Crash report: ")),
              ContainsRegex("  configstring at puppet_verbs.c:[0-9]+"));

  server.type("sv unuse 1024");  // In the standby that took over.
  server.wait_for("ERROR: AddressSanitizer: heap-buffer-overflow");
  server.wait_for("allocated by");
  server.wait_for("in allocate_edicts ");
  EXPECT_THAT(recovery(), StartsWith("rung 1"));
  expect_unbroken(false);
  EXPECT_THAT(server.output(), Not(HasSubstr("sandbox: ")));
}

TEST_F(SanitizerTest, TheConsentLoosensNothingForOtherMods) {
  server.play({"+set sv_game_debug 1"});
  EXPECT_THAT(read_file(fmt::format("/proc/{}/limits", server.running_process())),
              ContainsRegex("Max address space +536870912"));
  EXPECT_THAT(server.run("sv read /proc/self/exe"), HasSubstr("read: unreadable"));
}

class CoreTest : public DebuggingTest {
 protected:
  // The last word of the command.
  fs::path core() {
    command = server.wait_for("Core dump: ");
    return command.substr(command.rfind(' ') + 1);
  }

  std::vector<std::string> endings() const {
    std::vector<std::string> found;
    for (const auto& entry : fs::directory_iterator(server.folder().path() / "home/crashes"))
      found.push_back(entry.path().extension());
    std::ranges::sort(found);
    return found;
  }

  static std::string output_of(const std::string& line) {
    const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen((line + " 2>&1").c_str(), "r"), pclose);
    std::string text;
    for (int c = 0; (c = std::fgetc(pipe.get())) != EOF;) text += static_cast<char>(c);
    return text;
  }

  std::string command;
};

TEST_F(CoreTest, OneIsKeptOfEachCrashOnceAskedFor) {
  play();
  server.type("sv fault wild");
  server.wait_for("Crash report: ");
  EXPECT_THAT(endings(), ElementsAre(".replay", ".txt"));

  server.type("set sv_game_core 1; sv fault wild");
  const fs::path path = core(), library = fs::path(path).replace_extension(".so");
  EXPECT_THAT(recovery(), StartsWith("rung 1"));
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_TRUE(read_file(library) == TestServer::mod("puppet"));
  const std::string content = read_file(path);
  Elf64_Ehdr header{};
  std::memcpy(&header, content.data(), sizeof header);
  EXPECT_EQ(header.e_type, ET_CORE);
  EXPECT_NE(content.find(library.native()), std::string::npos);

  server.act("sv fault wild");
  EXPECT_EQ(server.count("Core dump: "), 1);
  EXPECT_EQ(std::ranges::count(endings(), ".core"), 1);
  expect_unbroken(false);
}

TEST_F(CoreTest, GdbShowsTheModsStackAfterTheServerHasGone) {
  if (!output_of("gdb --version").starts_with("GNU gdb")) GTEST_SKIP() << "gdb is not installed";
  server.play({"+set sv_game_core 1"});
  server.type("sv fault abort; quit");
  core();
  server.wait_for_exit();
  EXPECT_THAT(output_of(command + " -nx -batch -ex bt"),
              AllOf(HasSubstr("signal SIGABRT"), ContainsRegex("in fault .* at .*puppet_verbs.c:[0-9]+"),
                    HasSubstr("in main ")));
}

TEST_F(CoreTest, AHangAndAnErrorLeaveOneToo) {
  server.play({"+set sv_game_core 1", "+set sv_game_timeout 400"});
  for (const std::string how : {"loop", "error"}) {
    server.type("sv fault " + how);
    EXPECT_EQ(core().extension(), ".core") << command;
    EXPECT_THAT(server.wait_for("Recovery: "), StartsWith("rung 1"));
  }
}

TEST_F(CoreTest, OneThatIsTooLargeLeavesRoomForTheReport) {
  server.play({"+set sv_game_core 1", "+set sv_crash_disk 1"});
  server.type("sv fault abort");
  EXPECT_THAT(server.wait_for("Core dump: "), AllOf(StartsWith("not written"), HasSubstr("sv_crash_disk")));
  EXPECT_THAT(server.wait_for("Crash report: "), EndsWith(".txt"));
  EXPECT_THAT(endings(), ElementsAre(".replay", ".txt"));
}

TEST_F(CoreTest, OldOnesMakeRoomForNew) {
  server.play({"+set sv_game_core 1"});
  server.type("sv fault abort");
  fs::path first = core();
  server.wait_for("Crash report: ");
  server.type(fmt::format("set sv_crash_disk {}; sv fault wild", (fs::file_size(first) >> 20) + 2));
  EXPECT_TRUE(fs::exists(core())) << command;
  EXPECT_FALSE(fs::exists(first));
  EXPECT_FALSE(fs::exists(first.replace_extension(".so")));
}

using PauseTest = DebuggingTest;

TEST_F(PauseTest, FramesStopAndCommandsRun) {
  play();
  server.run("game_pause");
  wait_until_told("The game is paused.");
  const int before = frames_run();
  bob->command("say meanwhile");
  server.wait_for("said: meanwhile");
  server.run("game_pause 1; wait 3");
  EXPECT_EQ(frames_run(), before);

  server.run("game_pause");
  wait_until_told("The game goes on.");
  server.pass_frames(*ann, 3);
  EXPECT_GT(frames_run(), before);
  expect_unbroken(false);
}

TEST_F(PauseTest, AStepRunsSoManyFramesBeforeTheNextCommand) {
  play();
  EXPECT_THAT(server.run("game_step"), HasSubstr("The game is paused"));
  const int before = frames_run();
  EXPECT_THAT(server.run("game_step; sv frames"), HasSubstr(fmt::format("frames: {}\n", before + 1)));
  EXPECT_THAT(server.run("timescale 0; game_step 40; sv frames"),
              HasSubstr(fmt::format("frames: {}\n", before + 41)));
  server.until([&] { return ann->frame().player.stats[kStatFrames] == before + 41; });
  EXPECT_THAT(server.run("game_pause 0"), HasSubstr("timescale 0"));
}

TEST_F(PauseTest, AStepEndsWithItsLevel) {
  play();
  server.type("game_step 1000");
  server.wait_for("The game is paused");
  bob->command("command \"gamemap two\"");
  EXPECT_THAT(server.wait_for("game_step: "), StartsWith("the level has ended"));
  EXPECT_THAT(server.run("game_pause"), HasSubstr("The game goes on"));
  wait_for_level(*ann, 1);
}

TEST_F(PauseTest, BadRequestsAreRefused) {
  server.play();
  for (const std::string frames : {"0", "-1", "1001", "many"})
    EXPECT_THAT(server.run("game_step " + frames), HasSubstr("from 1 to 1000"));
  EXPECT_THAT(server.run("game_pause 2"), HasSubstr("neither 0 nor 1"));
  for (const std::string name : {"game_pause", "game_step", "game_debug"}) {
    server.type("sv command " + name);
    server.wait_for("the mod may not run " + name);
  }
  EXPECT_THAT(server.run("killserver; game_pause; game_step"),
              AllOf(HasSubstr("game_pause: no game is running"), HasSubstr("game_step: no level")));
}

}  // namespace
}  // namespace bulkhead::testing
