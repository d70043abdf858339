#include "shared/console/console.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <utility>

#include "shared/base/text_file.h"
#include "shared/console/script_commands.h"
#include "tests/support/chance.h"

namespace bulkhead {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using List = std::vector<std::string>;

TEST(Tokens, QuotesGroupWordsAndCommentsEndThem) {
  const std::pair<std::string_view, List> cases[] = {{"  a\tb  ", {"a", "b"}},
                                                     {R"(a "b c" "")", {"a", "b c", ""}},
                                                     {R"("a"b c"d)", {"a", "b", "c\"d"}},
                                                     {"a \"b", {"a", "b"}},
                                                     {"a // b", {"a"}},
                                                     {R"(http://a "// b")", {"http://a", "// b"}},
                                                     {"a\nb", {"a"}},
                                                     {"a\351b \"\351\"", {"a", "b", "\351"}}};
  for (const auto& [text, words] : cases) EXPECT_EQ(split_words(text).list, words) << text;
}

TEST(Tokens, TheRestIsAsTyped) {
  const Words words = split_words("say  \"a  b\" c ");
  EXPECT_EQ(words.rest, "\"a  b\" c");
  EXPECT_EQ(words.join(1), "a  b c");
  EXPECT_EQ(words[3], "");
}

TEST(Tokens, BlockCommentsAreBlankedWithTheirLinesKept) {
  EXPECT_EQ(without_block_comments("a /* \"\n; */ b"), "a     \n     b");
  for (const char* text : {"a \"/* b */\"", "maps/* b */", "// /*\nb */", "a /* b"}) {
    EXPECT_EQ(without_block_comments(text), text);
  }
}

class ConsoleTest : public ::testing::Test {
 protected:
  ConsoleTest() {
    console.cvars().declare({.name = "secret", .help = "Hidden.", .mod = ModAccess::kNone});
    run("set secret xyzzy");
    console.declare({.name = "quit", .help = "Ends.", .for_mods = false, .run = [](auto& call) -> Status {
                       call.print("bye\n");
                       return kOk;
                     }});
    console.declare({.name = "slow", .help = "Answers later.", .run = [this](auto& call) -> Status {
                       hold = call.buffer.hold();
                       return kOk;
                     }});
  }

  // These return what was printed.
  std::string resume() {
    console.run(buffer);
    return std::exchange(output, {});
  }
  std::string run(std::string text, Rights rights = Rights::kLocal) {
    EXPECT_TRUE(buffer.append({std::move(text), rights}));
    return resume();
  }
  std::string next_frame() {
    buffer.frame_passed();
    return resume();
  }

  Console console;
  std::string output;
  CommandBuffer buffer{{[this](std::string_view text) { output += text; }}};
  CommandBuffer::Hold hold;
};

TEST_F(ConsoleTest, StatementsEndAtLinesAndAtSemicolonsOutsideQuotesAndComments) {
  EXPECT_EQ(run("echo a;ECHO \"b;c\"\n\n;echo d // \"; echo e\necho f"), "a\nb;c\nd\nf\n");
}

TEST_F(ConsoleTest, AnOpenQuoteSpoilsOnlyItsLine) {
  EXPECT_EQ(run("echo \"a; echo b\necho c"), "the command has a quote that is never closed\nc\n");
}

TEST_F(ConsoleTest, ASingleStatementKeepsItsSemicolons) {
  ASSERT_TRUE(buffer.append({.text = "echo a;quit", .single = true}));
  EXPECT_EQ(resume(), "a;quit\n");
}

TEST_F(ConsoleTest, MacrosExpandOnceAndOutsideQuotes) {
  run(R"(set a 1; set b "$a; quit")");
  EXPECT_EQ(run(R"(echo $a ${a}0 "$a" $$a $none $)"), "1 10 $a $a $\n");
  EXPECT_EQ(run("echo $b"), "$a; quit\n");
  ASSERT_TRUE(console.cvars().set(Rights::kLocal, "lines", "x\ny"));
  EXPECT_EQ(run("echo $lines z"), "x y z\n");
}

TEST_F(ConsoleTest, AnOverlongExpansionIsRefused) {
  run("set a " + std::string(3000, 'x'));
  EXPECT_EQ(run("echo $a $a"), "the command is longer than 4096 bytes\n");
}

TEST_F(ConsoleTest, AConfigFromAnyEditorWorksAndItsErrorsNameTheLine) {
  const auto text = decode_text_file(as_bytes("\xef\xbb\xbfset a 1\r\n/*\r\n*/ echo; set\r\nset b 2"));
  ASSERT_TRUE(buffer.insert({without_block_comments(*text), Rights::kLocal, "server.cfg"}));
  EXPECT_EQ(run("echo ${a}${b}"), "\nserver.cfg:3: usage: set NAME VALUE [u|s]\n12\n");
}

TEST_F(ConsoleTest, PiecesJoinOnlyEachOther) {
  ASSERT_TRUE(buffer.append({"echo a", Rights::kMod}));
  for (const char* piece : {"echo ", "b", "c\n", "echo d"})
    ASSERT_TRUE(buffer.append_text(piece, Rights::kMod));
  ASSERT_TRUE(buffer.append_text("quit", Rights::kLocal));
  EXPECT_EQ(resume(), "a\nbc\nd\nbye\n");
}

TEST_F(ConsoleTest, AFullBufferRefusesUntilItHasRun) {
  ASSERT_TRUE(buffer.append_text(std::string(CommandBuffer::kCapacity, ' '), Rights::kMod));
  EXPECT_FALSE(buffer.append_text("a", Rights::kMod));
  EXPECT_FALSE(buffer.append({"a"}));
  resume();
  EXPECT_EQ(run("echo a"), "a\n");
}

TEST_F(ConsoleTest, AnAliasRunsInPlace) {
  EXPECT_EQ(run(R"(alias Two "echo 1; echo 2"; tWo; echo 3; alias two)"),
            "1\n2\n3\ntwo = \"echo 1; echo 2\"\n");
  EXPECT_THAT(run("unalias two; two"), HasSubstr("Unknown command \"two\""));
  EXPECT_EQ(run("alias echo a"), "echo is a command, so it cannot be an alias\n");
  EXPECT_EQ(run("alias secret a"), "secret is a cvar, so it cannot be an alias\n");
}

TEST_F(ConsoleTest, AnAliasMayHideACommandThatGivesWayButAModsOnlyFromTheMod) {
  declare_script_commands(console);
  EXPECT_EQ(run(R"(alias reset "echo mine"; reset)"), "mine\n");
  EXPECT_THAT(run("unalias reset; reset"), HasSubstr("usage: reset"));
  EXPECT_EQ(run(R"(alias reset "echo theirs"; reset)", Rights::kMod), "theirs\n");
  EXPECT_THAT(run("reset"), HasSubstr("usage: reset"));
}

TEST_F(ConsoleTest, AnAliasOfAnAutoexecSwallowsNoArguments) {
  declare_script_commands(console);
  EXPECT_THAT(run(R"(alias inc "echo theirs")", Rights::kAutoexec), HasSubstr("hides the command"));
  EXPECT_EQ(run("inc"), "theirs\n");
  EXPECT_EQ(run("set n 1; inc n; echo $n"), "2\n");
}

TEST_F(ConsoleTest, ALoopIsStoppedAndWhatFollowsItRuns) {
  for (const std::string body : {"a", "a; a", "a; echo never"}) {
    EXPECT_EQ(run("alias a \"" + body + "\"; a; echo on"),
              "a was stopped: it runs itself without end, or is too long\non\n");
  }
}

TEST_F(ConsoleTest, ConfigsThatRunOneAfterAnotherAreNoLoop) {
  for (int i = 0; i < 2 * CommandBuffer::kMaxInsertions; i++) {
    ASSERT_TRUE(buffer.insert({"echo a"}));
    ASSERT_EQ(resume(), "a\n");
  }
}

TEST_F(ConsoleTest, ALoopThatWaitsGoesOn) {
  run(R"(alias tick "echo tick; wait; tick"; tick)");
  for (int i = 0; i < 2 * CommandBuffer::kMaxInsertions; i++) ASSERT_EQ(next_frame(), "tick\n");
  buffer.clear();
  EXPECT_EQ(run("echo free"), "free\n");
}

TEST_F(ConsoleTest, WaitCountsFrames) {
  EXPECT_EQ(run("echo a; wait 2; echo b"), "a\n");
  EXPECT_EQ(next_frame(), "");
  EXPECT_EQ(next_frame(), "b\n");
  EXPECT_THAT(run("wait 0"), HasSubstr("from 1 to"));
}

TEST_F(ConsoleTest, AHoldStopsTheBufferAndCarriesALateAnswer) {
  EXPECT_EQ(run("slow; echo after"), "");
  EXPECT_EQ(next_frame(), "");
  hold->print("answer\n");
  hold.reset();
  EXPECT_EQ(resume(), "answer\nafter\n");
  run("slow");
  EXPECT_FALSE(buffer.finished());
  hold.reset();
  EXPECT_TRUE(buffer.finished());
}

TEST_F(ConsoleTest, AModGainsNoRightsThroughAnAlias) {
  run("alias theirs quit", Rights::kMod);
  EXPECT_EQ(run("alias ours quit; ours; theirs"),
            "bye\nthe mod may not run quit; to allow it, add command:quit to sv_game_allow\n");
  EXPECT_EQ(run("ours", Rights::kMod), "") << "a denial is said once";
  console.cvars().policy().set_grants({{}, {"quit"}});
  EXPECT_EQ(run("ours", Rights::kMod), "bye\n");
}

TEST_F(ConsoleTest, AModCannotChangeOrRemoveTheAdminsAlias) {
  run("alias lock echo locked", Rights::kRemote);
  for (const Rights rights : {Rights::kMod, Rights::kAutoexec}) {
    EXPECT_THAT(run("alias LOCK echo changed", rights), HasSubstr("lock is the admin's"));
    EXPECT_THAT(run("unalias Lock", rights), HasSubstr("lock is the admin's"));
    EXPECT_EQ(run("alias own echo 1; alias own echo 2; own; unalias own", rights), "2\n");
  }
  EXPECT_EQ(run("lock"), "locked\n");
  EXPECT_EQ(run("alias lock echo again; lock", Rights::kConfig), "again\n");
}

TEST_F(ConsoleTest, AModLeavesRoomForTheAdminsAliases) {
  for (std::size_t i = 0; i < Console::kMaxAliases; i++) {
    run(fmt::format("alias a{} echo", i), Rights::kMod);
    next_frame();
  }
  EXPECT_THAT(run("alias more echo", Rights::kMod), HasSubstr("no room"));
  EXPECT_EQ(run("alias more echo mine; more"), "mine\n");
}

TEST_F(ConsoleTest, AModsTextKeepsItsRightsInACvar) {
  run("set typed quit; set leak echo", Rights::kMod);
  ASSERT_TRUE(console.cvars().adopt({"made", "quit", std::nullopt, 0}));
  for (const char* text : {"$typed", "$made", "set copy $made; $copy", "alias a $made; a"}) {
    console.cvars().policy() = {};
    EXPECT_TRUE(run(text).starts_with("the mod may not run quit")) << text;
  }
  EXPECT_EQ(run("$leak $secret"), "\n");
  EXPECT_EQ(run("set made quit; $made"), "bye\n");
}

TEST_F(ConsoleTest, AModCannotReadASecret) {
  run("alias login set secret xyzzy");
  EXPECT_THAT(run("sets secret a; echo $secret ${SECRET}; secret; help secret; cvarlist; alias; alias login",
                  Rights::kMod),
              Not(HasSubstr("xyzzy")));
  EXPECT_EQ(run("secret"), "\"secret\" is \"xyzzy\"\n");
}

TEST_F(ConsoleTest, AModPaysForALongListOverTheFramesThatFollow) {
  for (int i = 0; i < 600; i++)
    ASSERT_TRUE(console.cvars().adopt({std::to_string(i), std::string(4000, 'v'), std::nullopt, 0}));
  EXPECT_TRUE(run("cvarlist; echo after", Rights::kMod).ends_with(" cvars\n"));
  EXPECT_EQ(next_frame(), "");
  EXPECT_EQ(next_frame(), "after\n");
}

TEST_F(ConsoleTest, SettersGiveFlags) {
  run("set v1 a s; set v2 a u; seta v3 a; sets v4 a; setu v5 a; set v6 a b; v6 c d");
  EXPECT_EQ(run("cvarlist V"),
            "--S-- v1 \"a\"\n-U--- v2 \"a\"\nA---- v3 \"a\"\n--S-- v4 \"a\"\n-U--- v5 \"a\"\n"
            "----- v6 \"c d\"\n6 cvars\n");
}

TEST_F(ConsoleTest, HelpComesFromTheDeclaration) {
  EXPECT_EQ(run("help QUIT; cmdlist q*t"), "quit \n  Ends.\nquit        Ends.\n1 commands\n");
  EXPECT_THAT(run("help secret"), HasSubstr("Hidden."));
  EXPECT_THROW(console.declare({.name = "quit", .help = "", .run = {}}), std::logic_error);
}

TEST_F(ConsoleTest, NoScriptOfAModsQuitsOrLearnsASecret) {
  const List pieces = {"set ", "alias ", "echo ", "a",  "b",  " ",    "$",     "${",
                       "}",    "\"",     ";",     "\n", "//", "quit", "secret"};
  run("set b echo", Rights::kMod);
  testing::Chance chance(1);
  for (int round = 0; round < 3000; round++) {
    std::string script;
    for (int i = 0; i < 12; i++) script += pieces[chance.below(pieces.size())];
    std::string printed = run(script, Rights::kMod);
    printed += run("a; $a; $b $secret");
    ASSERT_EQ(printed.find("bye"), printed.npos) << script;
    ASSERT_EQ(printed.find("xyzzy"), printed.npos) << script;
  }
}

}  // namespace
}  // namespace bulkhead
