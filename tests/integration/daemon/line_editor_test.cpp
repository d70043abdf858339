#include "host/daemon/console/line_editor.h"

#include <gmock/gmock.h>

#include <random>

namespace bulkhead::testing {
namespace {

using ::testing::ElementsAre;

class LineEditorTest : public ::testing::Test {
 protected:
  // Byte by byte, as the slowest link would bring them.
  std::vector<std::string> enter(std::string_view keys) {
    std::vector<std::string> lines;
    for (const char& key : keys) std::ranges::move(editor->feed({&key, 1}).lines, std::back_inserter(lines));
    return lines;
  }

  std::unique_ptr<LineEditor> editor =
      LineEditor::open({"map one", "kick Ann", "status"}, [](std::string_view) {
        return Completion{0, "TAB"};
      });
};

TEST_F(LineEditorTest, Edits) {
  const std::pair<const char*, const char*> cases[] = {
      {"ac\x1b[Db\n", "abc"},
      {"bc\x1b[1~a\x1b[4~d\n", "abcd"},
      {"abx\x7f\x01\x1b[3~\n", "b"},
      {"one two\x17three\n", "one three"},
      {"junk\x15ok\n", "ok"},
      {"\x04quit\n", "quit"},
      {"é世x\x1b[D\x7f\n", "éx"},
      {"a\xff\xc3z\n", "az"},
      {"a\t\n", "aTAB"},
      {"\x1b[200~a\tb\x1b[201~\n", "a b"},
      {"a b\x1b[1;5Dz\n", "a zb"},
      {"\x1b"
       "9z\n",
       "z"},
  };
  for (const auto& [keys, line] : cases) EXPECT_THAT(enter(keys), ElementsAre(line));
}

TEST_F(LineEditorTest, RecallsAndSearches) {
  EXPECT_THAT(enter("\x1b[A\x1bOA\n"), ElementsAre("kick Ann"));
  enter("\x12one");
  EXPECT_THAT(editor->view(80).text, ::testing::StartsWith("map one"));
  EXPECT_THAT(enter("\n"), ElementsAre("map one"));
}

TEST_F(LineEditorTest, ALongLineScrollsToItsCursor) {
  enter("0123456789世");
  EXPECT_EQ(editor->view(6).text, "789世");
  EXPECT_EQ(editor->view(6).cursor, 5);
  enter("\x01");
  EXPECT_EQ(editor->view(6).text, "012345");
  EXPECT_EQ(editor->view(-1).text, "");
}

TEST_F(LineEditorTest, AnEndlessLineIsCutAndStillTooLongToRun) {
  editor->feed(std::string(10000, 'x'));
  EXPECT_THAT(enter("\n"),
              ElementsAre(::testing::SizeIs(::testing::AllOf(::testing::Gt(4096), ::testing::Lt(9000)))));
}

TEST_F(LineEditorTest, SurvivesAnyKeys) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; round++) {
    std::string keys;
    for (int i = 0; i < 200; i++)
      keys += static_cast<char>(random() % 6 == 0 ? 0x1b : random() % (i % 2 == 0 ? 32 : 256));
    editor->feed(keys);
    ASSERT_LT(editor->view(20).cursor, 20);
  }
  EXPECT_THAT(enter("\n\n\nstatus\n").back(), "status");
}

}  // namespace
}  // namespace bulkhead::testing
