// Crash reports, and the replay of their bundles.
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "host/supervisor/journal/bundle.h"
#include "recovery_fixture.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ContainsRegex;

class ReportTest : public RecoveryTest {
 protected:
  struct Replayed {
    int status;
    std::string output;
  };

  // The next that is written.
  fs::path report() { return server.wait_for("Crash report: "); }
  fs::path bundle() { return report().replace_extension(".replay"); }

  static Replayed replay(const fs::path& bundle, std::vector<std::string> arguments = {}) {
    TestServer player;
    arguments.insert(arguments.begin(), {"--replay", bundle});
    player.spawn(arguments);
    const int status = player.wait_for_exit();
    return {status, player.output()};
  }

  std::vector<fs::path> crash_files() const {
    const fs::directory_iterator folder(server.folder().path() / "home/crashes");
    return {begin(folder), end(folder)};
  }
};

TEST_F(ReportTest, SaysWhatFailedWhereAndForWhom) {
  play();
  server.run("sv say earlier");
  bob->command("fault wild");
  const std::string text = read_file(report());
  EXPECT_THAT(text, AllOf(HasSubstr("was killed by SIGSEGV in ClientCommand \"fault\" for bob"),
                          ContainsRegex("rung 1 in [0-9.]+ ms"),
                          ContainsRegex("Backtrace:\n  fault at puppet_verbs.c:[0-9]+\n"),
                          HasSubstr("  said: earlier\n"), HasSubstr("  last words before wild\n")));
  EXPECT_THAT(server.output(), ContainsRegex("  fault at puppet_verbs.c:[0-9]+\n"));
}

TEST_F(ReportTest, AStrippedModGetsOffsetsAndARecursionOneLine) {
  put("base/puppet/game.so", TestServer::mod("puppet_stripped"));
  play();
  server.type("sv fault stack");
  EXPECT_THAT(read_file(report()),
              AllOf(ContainsRegex("Backtrace:\n  game.so\\+0x[0-9a-f]+\n"), HasSubstr("and so on")));
}

TEST_F(ReportTest, TheSameCrashIsCountedAndAnotherIsNot) {
  play();
  server.type("sv fault segv; sv fault segv; sv fault segv");
  const fs::path first = report();
  server.until([&] { return read_file(first).starts_with("count     3,"); });
  server.type("sv fault abort");
  EXPECT_NE(report(), first);
  EXPECT_EQ(crash_files().size(), 4U);
  EXPECT_THAT(server.run("game_status"),
              AllOf(HasSubstr("faults       4"), HasSubstr(first.stem().string() + ", 3 times")));
}

TEST_F(ReportTest, TheOldestReportsMakeRoom) {
  put("home/crashes/old.replay", std::string(1 << 20, 'x'));
  put("home/crashes/old.txt", "count     1");
  put("home/crashes/notes", "the admin's");
  play({"+set sv_crash_disk 1"});
  server.type("sv fault segv");
  const fs::path path = report();
  EXPECT_THAT(crash_files(),
              ::testing::UnorderedElementsAre(path, fs::path(path).replace_extension(".replay"),
                                              path.parent_path() / "notes"));
}

TEST_F(ReportTest, AReportThatCannotBeWrittenCostsNothingElse) {
  put("home/crashes", "a file");
  play();
  server.type("sv fault segv");
  EXPECT_THAT(server.wait_for("Crash report: "), StartsWith("not written, since"));
  expect_unbroken(true);
}

TEST_F(ReportTest, AReportIsWrittenEvenIfTheServerQuitsAtOnce) {
  play({"+set puppet_fault Shutdown"});
  server.type("quit");
  EXPECT_EQ(server.wait_for_exit(), 0);
  EXPECT_EQ(crash_files().size(), 2U);
}

TEST_F(ReportTest, ABundleReachesItsFaultThroughLevelsAndRecoveries) {
  play();
  server.act("sv clocks; sv rand; sv bump digit rename; gamemap two");
  wait_for_level(*ann, 1);
  for (const char* fault :
       {"sv fault abort", "sv put 300 0 0 0; sv poison 300", "sv put 41 0 0 0; sv fuse 3"}) {
    server.type(fault);
    report();
  }
  server.type("sv letter digit; sv bump digit rename; sv fault segv");
  const fs::path path = bundle();

  const Replayed same = replay(path);
  EXPECT_EQ(same.status, 0);
  EXPECT_THAT(same.output,
              AllOf(HasSubstr("(100%)"), HasSubstr("  fault at puppet_verbs.c"), HasSubstr("the same fault"),
                    Not(HasSubstr("diverges")), Not(HasSubstr("warning"))));
  EXPECT_EQ(read_file(server.folder().path() / "home/puppet/moddata/digit"), "2");
}

TEST_F(ReportTest, AnotherBuildIsSaidToBeFixedOrNot) {
  play();
  server.type("sv fault segv");
  const fs::path path = bundle();
  const fs::path mods = BULKHEAD_TEST_MODS;
  const Replayed fixed = replay(path, {"--game", mods / "puppet_fixed.so"});
  EXPECT_EQ(fixed.status, 0);
  EXPECT_THAT(fixed.output, HasSubstr("The crash is gone."));
  const Replayed unfixed = replay(path, {"--game", mods / "puppet_stripped.so"});
  EXPECT_EQ(unfixed.status, 1);
  EXPECT_THAT(unfixed.output, HasSubstr("The crash is still there"));

  put("base/puppet/game.so", TestServer::mod("puppet_fixed"));
  const Replayed replaced = replay(path);
  EXPECT_EQ(replaced.status, 2);
  EXPECT_THAT(replaced.output, HasSubstr("is not the build that failed"));
}

TEST_F(ReportTest, AReplayNamesTheFileThatChangedAndTheFrameThatDiverges) {
  put("base/puppet/letters", "a");
  play();
  server.run("timescale 0");
  const std::string frames = server.run("sv frames; sv letter letters; sv fault segv");
  const int frame = std::stoi(frames.substr(frames.find("frames: ") + 8));
  const fs::path path = bundle();
  fs::rename(server.folder().path() / "base", server.folder().path() / "moved");
  put("moved/puppet/letters", "b");
  EXPECT_THAT(replay(path).output, HasSubstr("+set basedir DIR says where"));
  EXPECT_THAT(replay(path, {"+set", "basedir", server.folder().path() / "moved"}).output,
              AllOf(HasSubstr("letters is not what the mod read"),
                    HasSubstr(fmt::format("diverges from the recording at frame {}\n", frame))));
}

TEST_F(ReportTest, ABundleHasNoPasswordsOrAddressesAndStillReproduces) {
  server.play({"+set admin_password hunter22", "+set rcon_password topsecret"});
  TestClient& cat = server.join("cat", "\\rate\\25000\\password\\swordfish");
  server.run("sv say 203.0.113.77");
  cat.command("login mistyped");
  cat.command("login hunter22");
  const fs::path path = bundle();

  const std::string packed = read_file(path);
  std::string text = read_file(fs::path(path).replace_extension(".txt"));
  BundleReader reader = *BundleReader::open(std::make_shared<Bytes>(packed.begin(), packed.end()));
  while (const std::optional<Record> record = reader.next()) {
    const auto* step = std::get_if<record::Step>(&*record);
    const auto* fault = std::get_if<record::Fault>(&*record);
    if (step == nullptr && fault == nullptr) continue;
    const Request& request = step != nullptr ? step->request : fault->request;
    for (const Cvar& cvar : request.cvars) text += cvar.value + "\n";
    for (const Input& input : request.inputs) {
      if (const auto* call = std::get_if<input::ClientConnect>(&input.call))
        text += call->userinfo + call->extra;
      if (const auto* call = std::get_if<input::ClientCommand>(&input.call))
        text += call->words.join(0) + call->words.rest;
      if (const auto* call = std::get_if<input::ServerCommand>(&input.call))
        text += call->words.join(0) + call->words.rest;
    }
  }
  EXPECT_THAT(text, AllOf(HasSubstr("\\name\\cat"), HasSubstr("login ")));
  for (const char* secret : {"hunter22", "topsecret", "swordfish", "mistyped", "127.0.0.1", "203.0.113.77"})
    EXPECT_THAT(text, Not(HasSubstr(secret)));
  EXPECT_THAT(replay(path).output, AllOf(HasSubstr("the same fault"), Not(HasSubstr("diverges"))));
}

TEST_F(ReportTest, ACutOffBundlePlaysAsFarAsItIsWhole) {
  play();
  server.type("sv fault segv");
  const std::string whole = read_file(bundle());
  const Replayed cut = replay(server.folder().put("cut", whole.substr(0, whole.size() - 5)));
  EXPECT_EQ(cut.status, 1);
  EXPECT_THAT(cut.output,
              AllOf(HasSubstr("is cut off"), ContainsRegex("Its [1-9][0-9]* whole frames played")));
  const Replayed foreign = replay(server.folder().put("foreign", "count 1"));
  EXPECT_EQ(foreign.status, 2);
  EXPECT_THAT(foreign.output, HasSubstr("is not a bundle"));
}

TEST_F(ReportTest, ACrashWhileLoadingHasABundleToo) {
  server.play();
  server.type("gamemap cursed");
  const fs::path path = report();
  EXPECT_THAT(read_file(path), HasSubstr("recovery  rung 5"));
  EXPECT_THAT(replay(fs::path(path).replace_extension(".replay")).output, HasSubstr("the same fault"));
}

TEST_F(ReportTest, ADebuggedReplayWaitsForItsDebugger) {
  play();
  server.type("sv fault exit");
  TestServer player;
  player.spawn({"--replay", bundle(), "--debug"});
  const std::string command = player.wait_for("  gdb ");
  const int pid = std::stoi(command.substr(command.rfind(' ')));
  EXPECT_THAT(player.output(), Not(HasSubstr("Frame ")));
  if (ptrace(PTRACE_SEIZE, pid, nullptr, nullptr) != 0) GTEST_SKIP() << "this machine allows no debugger";
  int status = 0;
  player.until([&] { return waitpid(pid, &status, WNOHANG | __WALL) == pid; });
  EXPECT_EQ(WEXITSTATUS(status), 3);
  EXPECT_EQ(player.wait_for_exit(), 0);
}

}  // namespace
}  // namespace bulkhead::testing
