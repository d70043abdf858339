#include "shared/base/text.h"

#include <gtest/gtest.h>

namespace bulkhead {
namespace {

TEST(Text, CaseIsAsciiOnly) {
  EXPECT_EQ(to_lower("PAK0.Pak\xc4"), "pak0.pak\xc4");
  EXPECT_TRUE(equal_ignoring_case("Maps/Q2DM1", "maps/q2dm1"));
  EXPECT_FALSE(equal_ignoring_case("maps", "map"));
}

TEST(Text, TrimKeepsTheInside) { EXPECT_EQ(trim(" \ta b\r\n"), "a b"); }

TEST(Text, PrintableLeavesNoWayToSteerATerminal) {
  EXPECT_EQ(printable("\x1b[2J\r\x9b\x8a\xe8i\n"), ".[2J...hi\n");
}

TEST(Text, ANumberMustBeWholeAndFit) {
  EXPECT_EQ(parse_number<int>("-12"), -12);
  EXPECT_FALSE(parse_number<int>("12x"));
  EXPECT_FALSE(parse_number<int>(""));
  EXPECT_FALSE(parse_number<unsigned short>("65536"));
}

}  // namespace
}  // namespace bulkhead
