#include "shared/base/text.h"

#include <gtest/gtest.h>

#include "shared/base/text_file.h"

namespace bulkhead {
namespace {

using namespace std::string_view_literals;

TEST(Text, CaseIsAsciiOnly) {
  EXPECT_EQ(to_lower("PAK0.Pak\xc4"), "pak0.pak\xc4");
  EXPECT_TRUE(equal_ignoring_case("Maps/Q2DM1", "maps/q2dm1"));
  EXPECT_FALSE(equal_ignoring_case("maps", "map"));
}

TEST(Text, TrimKeepsTheInside) { EXPECT_EQ(trim(" \ta b\r\n"), "a b"); }

TEST(Text, PrintableLeavesNoWayToSteerATerminal) {
  EXPECT_EQ(printable("\x1b[2J\r\x9b\x8a\xe8i\n"), ".[2J...hi\n");
}

TEST(Text, PrintableKeepsUtf8ButNotItsControls) {
  EXPECT_EQ(printable("Gr\u00fc\u00dfe \u041f\u20ac\U0001f600"), "Gr\u00fc\u00dfe \u041f\u20ac\U0001f600");
  const std::string reversal{'\xe2', '\x80', '\xae'};
  EXPECT_EQ(printable("\xc2\x9b|\xc0\x9b|" + reversal + "|\xe2\x82"), "B.|@.|b..|b.");
}

TEST(Text, ANumberMustBeWholeAndFit) {
  EXPECT_EQ(parse_number<int>("-12"), -12);
  EXPECT_FALSE(parse_number<int>("12x"));
  EXPECT_FALSE(parse_number<int>(""));
  EXPECT_FALSE(parse_number<unsigned short>("65536"));
}

std::string decoded(std::string_view file) {
  const Result<std::string> text = decode_text_file(as_bytes(file));
  return text ? *text : text.error().message;
}

TEST(TextFile, EveryEditorsFormGivesTheSameText) {
  for (const std::string_view file :
       {"a\nb"sv, "a\r\nb"sv, "a\rb"sv, "\357\273\277a\r\nb"sv, "a\nb\0\0"sv, "a\r\nb\x1a"sv,
        "\377\376a\0\r\0\n\0b\0"sv, "\376\377\0a\0\r\0\n\0b"sv, "\377\376a\0\n\0b\0c"sv}) {
    EXPECT_EQ(decoded(file), "a\nb") << printable(file);
  }
}

TEST(TextFile, Utf16BecomesUtf8AndOtherBytesStay) {
  EXPECT_EQ(decoded("\xff\xfe\xe9\0\xac\x20"sv), "\xc3\xa9\xe2\x82\xac");
  EXPECT_EQ(decoded("\xe8\xe9\n\n"), "\xe8\xe9\n\n");
}

TEST(TextFile, MayBeEmpty) {
  for (const char* file : {"", "\xff\xfe", "\xef\xbb\xbf"}) EXPECT_EQ(decoded(file), "");
}

TEST(TextFile, ABinaryFileIsRefusedByLine) {
  EXPECT_EQ(decoded("a\r\nb\0c"sv), "line 2 holds a NUL byte, so this is not a text file");
}

}  // namespace
}  // namespace bulkhead
