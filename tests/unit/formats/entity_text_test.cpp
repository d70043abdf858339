#include "shared/formats/entity_text.h"

#include <gtest/gtest.h>

namespace bulkhead {
namespace {

std::string verdict(std::string_view text) {
  const Status sound = check_entity_text(text);
  return sound ? "" : sound.error().message;
}

TEST(EntityText, WhatAModCanParseIsAccepted) {
  for (const char* text : {"{ }", "{\n\"classname\" \"worldspawn\"\n}\n{ angle 90 }", R"({ "a" ""})",
                           "// one\n{ // two\n\"url\" \"http://a {b}\" } // three", "{ a b }//note",
                           "{ }\xa0{ }", "{ message \"two\nlines\" }"}) {
    EXPECT_EQ(verdict(text), "") << text;
  }
}

TEST(EntityText, AnErrorNamesTheLine) {
  EXPECT_EQ(verdict(" // nothing\n"), "it holds no entity");
  EXPECT_EQ(verdict("{ }\n\nlight"), "line 3: an entity must start with {, not light");
  EXPECT_EQ(verdict("{ }\n{ a b\n{ }"), "line 2: this entity is never closed by }");
  EXPECT_EQ(verdict("{ a \"b }\n"), "line 1: this entity is never closed by }");
  EXPECT_EQ(verdict("{\na }"), "line 2: the key a has no value, or one that starts with }");
}

TEST(EntityText, QuotesDoNotHideABraceFromAMod) {
  EXPECT_EQ(verdict(R"({ message "}x" })"),
            "line 1: the key message has no value, or one that starts with }");
  EXPECT_EQ(verdict(R"({ "}" a })"), "line 1: an entity must start with {, not a");
}

TEST(EntityText, NoPartOfAnEntityPassesForAWholeOne) {
  constexpr std::string_view kEntity = "{ \"classname\" \"light\" // lamp\n}";
  for (std::size_t size = 0; size < kEntity.size(); size++) EXPECT_NE(verdict(kEntity.substr(0, size)), "");
}

}  // namespace
}  // namespace bulkhead
