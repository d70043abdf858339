#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "host/server/saves/savegame.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {
namespace {

using ::testing::HasSubstr;

std::shared_ptr<const Bytes> file_of(std::string_view text) {
  return std::make_shared<Bytes>(text.begin(), text.end());
}

// What version1.save holds.
Savegame sample() {
  return {{1700000000, false, 2, "one", "The Keep"},
          "gate",
          "0123456789abcdef0123456789abcdef",
          77,
          {{"inner.so", "fedcba9876543210fedcba9876543210"}},
          {{"skill", "2"}},
          {"", "ann"},
          {{"one.sav", {-5, "writer", {{0, "The Keep"}, {1600, "x"}}, {1, 3}}}},
          {{"game.ssv", file_of("the game")}, {"one.sav", file_of(std::string_view("le\0vel", 6))}}};
}

std::string refusal_of(const Bytes& file) {
  const Result<Savegame> save = Savegame::decode(file);
  return save ? "" : save.error().message;
}

TEST(SaveFormat, Version1IsStillRead) {
  const Result<Savegame> save = Savegame::decode(as_bytes(read_file(BULKHEAD_SAMPLE)));
  ASSERT_TRUE(save) << save.error().message;
  EXPECT_EQ(save->encode(), sample().encode());
  EXPECT_EQ(save->players.at(1), "ann");
  EXPECT_EQ(*save->files.at("one.sav"), *sample().files.at("one.sav"));
}

TEST(SaveFormat, AnyCutOrChangedByteIsNoticed) {
  const Bytes whole = sample().encode();
  std::minstd_rand random(1);
  for (std::size_t i = 0; i < whole.size(); i++) {
    EXPECT_NE(refusal_of({whole.data(), whole.data() + i}), "") << i;
    Bytes changed = whole;
    changed[i] ^= 1 << (random() % 8);
    EXPECT_NE(refusal_of(changed), "") << i;
  }
}

TEST(SaveFormat, ALaterVersionIsNamed) {
  Bytes file = sample().encode();
  file[std::string_view("Bulkhead save 00").size()] = '9';
  EXPECT_THAT(refusal_of(file), HasSubstr("version 9"));
}

TEST(SaveFormat, WhatLeadsOutsideIsRefused) {
  for (const char* name : {"../x", "a/b", "a\\b", "..", "", "a\nb"}) {
    Savegame save = sample();
    save.files[name] = file_of("x");
    EXPECT_THAT(refusal_of(save.encode()), HasSubstr("has the name")) << name;
  }
  Savegame save = sample();
  save.unit["one.sav"].configstrings.push_back({-1, "x"});
  EXPECT_THAT(refusal_of(save.encode()), HasSubstr("configstring -1"));
  save.label.slots = 256;
  EXPECT_THAT(refusal_of(save.encode()), HasSubstr("damaged"));
}

}  // namespace
}  // namespace bulkhead::testing
