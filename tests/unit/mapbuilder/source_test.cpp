#include <gmock/gmock.h>

#include <string>

#include "mods/arena/mapbuilder/build_map.h"

namespace bulkhead {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const std::string kRoom = "room -256 -256 0 256 256 128\n";

TEST(MapSource, MistakesNameTheirLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"cave 0 0 0 8 8 8", "\"cave\" is not one of"},
      {"box 0 0 0 8 8", "too few arguments"},
      {"box 0 0 0 8 8 8 8", "one argument too many"},
      {"box 0 0 0 8 8 nan", "\"nan\" is not a number"},
      {"box 0 0 0 8 8 0", "at least 1 unit"},
      {"box 0 0 0 8 8 1e30", "past 4000"},
      {"box 0 0 0 8 8 8 colour=red", "option \"colour\""},
      {"box 0 0 0 8 8 8 rise=up", "+x +y -x -y"},
      {"box 0 0 0 8 8 8 steps=4", "steps needs rise"},
      {"box 0 0 0 8 8 8 bevel=64", "leave nothing"},
      {"box 0 0 0 8 8 8 skin=a_name_that_is_longer_than_31_bytes", "1 to 31"},
      {"box -256 -256 0 256 256 128", "no air"},
      {"portal 0 0 0 8 8 8", "must part 2 areas"},
      {"texture a shiny", "\"shiny\" is not one of"},
      {"world message=\"open", "quote"},
      {"entity a origin=1,2", "three numbers"},
      {"entity a {", "never closed"},
      {"entity a {\nlight 0 0 0 9\n}", "no shape"},
      {"sun 0 0 0", "no direction"},
      {"place nothing 0 0 0", "no such group"},
      {"box 0 0 0 8 8 8 arch=x", "at least 16 high"},
      {"box 0 0 0 8 8 8 round=z sides=2", "from 4 to 32"},
      {"light 0 0 0 9 style=64", "from 0 to 63"},
      {"}", "closes nothing"},
  };
  for (const auto& [line, complaint] : cases) {
    const auto map = build_map(kRoom + "\n" + line);
    ASSERT_FALSE(map) << line;
    EXPECT_THAT(map.error().message, AllOf(StartsWith("line 3: "), HasSubstr(complaint)));
  }
  EXPECT_THAT(build_map("").error().message, HasSubstr("no room"));
}

TEST(MapSource, ByteOrderMarkLineEndsAndCommentsChangeNothing) {
  EXPECT_EQ(*build_map("\xEF\xBB\xBFroom -256 -256 0 256 256 128\r\n# a \"note\r\n\tentity a b=c # more\r\n"),
            *build_map(kRoom + "entity a b=c"));
}

TEST(MapSource, GroupIsPlacedInARowButNotInItself) {
  EXPECT_EQ(
      *build_map(kRoom + "group g {\nbox 0 0 0 8 16 8\n}\nplace g 64 0 0 facing=+y count=2 step=32,0,0"),
      *build_map(kRoom + "box 48 0 0 64 8 8\nbox 80 0 0 96 8 8"));
  EXPECT_THAT(build_map(kRoom + "group g {\nplace g 0 0 0\n}\nplace g 0 0 0").error().message,
              HasSubstr("holds itself"));
}

TEST(MapSource, EntitiesKeepTheirKeysAndTurn) {
  const Bytes map = *build_map(kRoom + "turn 2 {\nentity spot origin=64,0,24 angle=90 message=\"a # b\"\n}");
  EXPECT_THAT(std::string(as_text(map)),
              AllOf(HasSubstr("\"origin\" \"64 0 24\"\n\"angle\" \"90\"\n\"message\" \"a # b\""),
                    HasSubstr("\"origin\" \"-64 0 24\"\n\"angle\" \"270\"")));
}

}  // namespace
}  // namespace bulkhead
