// 32-bit mods under the 64-bit server. tests/integration/confine has the sandbox's side.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdio>

#include "gameproc/symbols/epilogue.h"
#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

bool is_built(const std::string& mod) { return fs::exists(BULKHEAD_TEST_MODS "/" + mod + ".so"); }

std::string output_of(const std::string& command) {
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen((command + " 2>&1").c_str(), "r"), pclose);
  std::string text;
  for (int c = 0; (c = std::fgetc(pipe.get())) != EOF;) text += static_cast<char>(c);
  return text;
}

class I386Test : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!is_built("puppet32")) GTEST_SKIP() << "bulkhead-gameproc32 is not built";
  }

  void install(const std::string& mod, const std::string& name = "game.so") const {
    server.folder().put("base/puppet/" + name, TestServer::mod(mod));
  }

  std::string program() {
    return fs::read_symlink(fmt::format("/proc/{}/exe", server.running_process())).filename();
  }

  // From "traced: " on, for as many lines.
  std::string walk(int lines = 2) {
    const std::string said = server.run("sv walk");
    const std::size_t start = std::min(said.find("traced: "), said.size());
    std::size_t end = start;
    while (lines-- > 0) end = said.find('\n', end + 1);
    return start < said.size() ? said.substr(start, end - start) : said;
  }

  TestServer server;
};

TEST_F(I386Test, TheHeaderChoosesTheProcessAndA64BitLibraryComesFirst) {
  install("puppet32", "gamei386.so");
  server.play();
  const TestClient& ann = server.join("ann");
  EXPECT_EQ(program(), "bulkhead-gameproc");

  fs::remove(server.folder().path() / "base/puppet/game.so");
  EXPECT_THAT(server.run("map two"), HasSubstr("gamei386.so"));
  server.until([&] { return ann.levels_loaded == 2 && ann.playing(); });
  EXPECT_EQ(program(), "bulkhead-gameproc32");
  server.pass_frames(ann, 3);
  EXPECT_NE(ann.entity(1), nullptr);
  EXPECT_THAT(server.run("game_debug"), HasSubstr("bulkhead-gameproc32 -p"));
}

TEST_F(I386Test, WithoutItsProgramTheServerSaysHowToGetThat) {
  server.use_game_process(fs::path(BULKHEAD_SERVER).replace_filename("bulkhead-gameproc"));
  server.play();
  install("puppet32");
  EXPECT_THAT(server.run("map two"), AllOf(HasSubstr("is a library for 32-bit x86"),
                                           HasSubstr("./run build32"), HasSubstr("still running one")));
}

TEST_F(I386Test, EachWayOfReturningATraceGivesThe64BitResults) {
  install("legacy");
  server.play();
  const std::string expected = walk(), traces_only = walk(1);
  ASSERT_THAT(expected, HasSubstr("walked: "));
  for (const char* mod :
       {"legacy32", "legacy32_callee_pops", "legacy32_caller_pops", "legacy32_caller_pops_unoptimised"}) {
    if (!is_built(mod)) continue;
    install(mod);
    ASSERT_THAT(server.run("map one"), HasSubstr("Playing one")) << mod;
    EXPECT_EQ(walk(), expected) << mod;
  }
  install("legacy32_no_pmove");
  server.run("map one");
  EXPECT_EQ(walk(1), traces_only);
}

TEST_F(I386Test, TheSettingOverridesWhatTheCodeSuggests) {
  if (!is_built("legacy32_caller_pops")) GTEST_SKIP() << "only GCC can build that mod";
  install("legacy32_caller_pops");
  server.play({"+set sv_game_trace_return 2"});
  const std::string right = walk();
  EXPECT_THAT(right, HasSubstr("walked: "));
  server.run("set sv_game_trace_return 1");
  EXPECT_NE(walk(), right);
}

TEST_F(I386Test, TheOldCLibrarysNamesReachTheModsFiles) {
  install("legacy32");
  server.folder().put("base/puppet/notes.txt", "eleven long");
  server.play();
  EXPECT_THAT(server.run("sv files"), HasSubstr("files: stat 0, size 11, names 4, letter 1"));
}

TEST_F(I386Test, ACrashIsRepairedReportedAndReplayed) {
  install("puppet32");
  server.play({"+set sv_game_core 1"});
  const TestClient& ann = server.join("ann");
  server.type("sv fault abort");
  const std::string debugger = server.wait_for("Core dump: ");
  EXPECT_THAT(server.wait_for("Recovery: "), StartsWith("rung 1"));
  const fs::path report = server.wait_for("Crash report: ");
  server.pass_frames(ann, 2);
  EXPECT_EQ(ann.levels_loaded, 1);
  EXPECT_THAT(read_file(report), ContainsRegex("run_verb at puppet_verbs.c:[0-9]+"));
  EXPECT_THAT(output_of(fmt::format("'{}' --replay '{}'", BULKHEAD_SERVER,
                                    fs::path(report).replace_extension(".replay").string())),
              AllOf(HasSubstr("SIGABRT"), ::testing::Not(HasSubstr("differ"))));
  if (!output_of("gdb --version").starts_with("GNU gdb")) return;
  EXPECT_THAT(output_of(debugger + " -nx -batch -ex bt"),
              ContainsRegex("in fault .* at .*puppet_verbs.c:[0-9]+"));
}

TEST_F(I386Test, AReloadMovesWhatIsCertainAndRefusesWhatIsNot) {
  install("legacy32");
  server.play();
  server.run("sv keep");
  EXPECT_THAT(server.run("game_reload"), HasSubstr("Reloaded game.so"));
  EXPECT_THAT(server.run("sv show"), HasSubstr("kept: 1"));
  server.run("sv blur");
  EXPECT_THAT(server.run("game_reload"),
              AllOf(HasSubstr("Cannot move the state: blurred"), HasSubstr("32-bit")));
  install("legacy");
  EXPECT_THAT(server.run("game_reload"),
              AllOf(HasSubstr("32-bit and the other 64-bit"), HasSubstr("Playing one")));
  EXPECT_EQ(program(), "bulkhead-gameproc");
}

TEST(Epilogue, IsToldFromTheSameBytesInADistance) {
  for (const std::string_view code :
       {"\x5f\x5d\xc2\x04\x00"sv, "\xc9\xc2\x04\x00"sv, "\x83\xc4\x3c\xc2\x04\x00"sv})
    EXPECT_TRUE(has_epilogue_that_pops_a_word(as_bytes(code)));
  for (const std::string_view code : {""sv, "\xc2\x04\x00"sv, "\x5d\xc3"sv, "\xe8\x5d\xc2\x04\x00"sv,
                                      "\x81\xc3\x5b\xc2\x04\x00"sv, "\x8b\x83\x10\xc2\x04\x00"sv})
    EXPECT_FALSE(has_epilogue_that_pops_a_word(as_bytes(code)));
}

}  // namespace
}  // namespace bulkhead::testing
