#include <gtest/gtest.h>

#include <limits>

#include "shared/console/cvar_table.h"

namespace bulkhead {
namespace {

using List = std::vector<std::string>;

Cvar cvar(std::string name, std::string value, int flags = 0) {
  return {std::move(name), std::move(value), std::nullopt, flags};
}

List shown(const std::vector<Cvar>& cvars) {
  List list;
  for (const Cvar& each : cvars) list.push_back(each.name + "=" + each.value);
  return list;
}

TEST(Cvar, NumbersAreReadAsInC) {
  EXPECT_EQ(cvar("a", " 2.5x").number(), 2.5f);
  EXPECT_EQ(cvar("a", "-2.9").integer(), -2);
  EXPECT_EQ(cvar("a", "1e99").integer(), std::numeric_limits<int>::max());
  EXPECT_EQ(cvar("a", "nan").integer(), 0);
  EXPECT_FALSE(cvar("a", "yes").is_on());
}

TEST(Cvar, OnlyForceChangesAProtectedOneOrDropsALatchedValue) {
  Cvar fixed = cvar("a", "1", kCvarNoSet);
  EXPECT_FALSE(fixed.set("2", SetMode::kNoGame));
  EXPECT_TRUE(fixed.set("1", SetMode::kInGame));
  EXPECT_TRUE(fixed.set("2", SetMode::kForced));
  EXPECT_EQ(fixed.value, "2");

  Cvar latched = cvar("a", "1", kCvarLatch);
  EXPECT_TRUE(latched.set("2", SetMode::kInGame));
  EXPECT_EQ(latched, (Cvar{"a", "1", "2", kCvarLatch}));
  EXPECT_TRUE(latched.set("3", SetMode::kForced));
  EXPECT_EQ(latched, cvar("a", "3", kCvarLatch));
}

class CvarTableTest : public ::testing::Test {
 protected:
  Status set(std::string_view name, std::string_view value, int flags = 0) {
    return table.set(Rights::kLocal, name, value, flags);
  }

  CvarTable table;
  const Cvar& slots = table.declare({.name = "slots", .initial = "8", .help = "", .flags = kCvarLatch});
  const Cvar& home = table.declare({.name = "home", .help = "", .flags = kCvarNoSet, .at_start = true});
  const Cvar& secret = table.declare({.name = "secret", .initial = "x", .help = "", .mod = ModAccess::kNone});
  const Cvar& speed = table.declare({.name = "speed",
                                     .initial = "1",
                                     .help = "",
                                     .mod = ModAccess::kWrite,
                                     .also = "pace",
                                     .check = number_between(0, 10)});
};

TEST_F(CvarTableTest, ALatchedValueWaitsOnlyWhileAGameRuns) {
  ASSERT_TRUE(set("slots", "4"));
  table.set_game_running(true);
  ASSERT_TRUE(set("slots", "16"));
  EXPECT_EQ(slots.value, "4");
  table.apply_latched();
  EXPECT_EQ(slots, cvar("slots", "16", kCvarLatch));

  ASSERT_TRUE(set("slots", "2"));
  ASSERT_TRUE(set("slots", "16"));
  table.apply_latched();
  EXPECT_EQ(slots.value, "16");
}

TEST_F(CvarTableTest, ARefusalSaysWhyAndChangesNothing) {
  EXPECT_EQ(set("PACE", "11").error().message,
            R"(speed must be a number from 0 to 10, not "11"; it stays "1")");
  EXPECT_FALSE(set("speed", "nan"));
  EXPECT_FALSE(set("slots", "a\\b", kCvarServerinfo));
  EXPECT_FALSE(set("new", std::string(kMaxCvarValue + 1, 'x')));
  EXPECT_FALSE(set(std::string(kMaxCvarName + 1, 'x'), "1"));
  EXPECT_EQ(table.set(Rights::kMod, "slots", "1").error().message,
            "the mod may not change slots; to allow it, add cvar:slots to sv_game_allow");
  EXPECT_EQ(slots, cvar("slots", "8", kCvarLatch));
  EXPECT_EQ(shown(table.share_changes()), List());
}

TEST_F(CvarTableTest, TheTableHasALimitAndKeepsRoomForTheAdmin) {
  std::size_t count = table.sorted().size();
  while (table.adopt(cvar(std::to_string(count), ""))) count++;
  EXPECT_EQ(count, kMaxCvars - CvarTable::kKeptForAdmin);
  for (const Rights rights : {Rights::kMod, Rights::kAutoexec}) EXPECT_FALSE(table.set(rights, "new", "1"));
  while (table.set(Rights::kConfig, std::to_string(count), "")) count++;
  EXPECT_EQ(count, kMaxCvars);
  EXPECT_TRUE(set("speed", "2"));
}

TEST_F(CvarTableTest, TheCommandLineWinsUntilItIsUnpinned) {
  EXPECT_FALSE(set("home", "/a"));
  ASSERT_TRUE(table.set_and_pin("home", "/b"));
  EXPECT_EQ(home.value, "/b");
  ASSERT_TRUE(table.set_and_pin("speed", "2"));
  ASSERT_TRUE(table.set_and_pin("pace", "3"));
  ASSERT_TRUE(set("SPEED", "4", kCvarServerinfo));
  EXPECT_EQ(speed, cvar("speed", "3", kCvarServerinfo));
  table.unpin();
  ASSERT_TRUE(set("speed", "4"));
  EXPECT_EQ(speed.value, "4");
}

TEST_F(CvarTableTest, AnInfoStringHoldsNothingSecretEmptyOrMalformed) {
  ASSERT_TRUE(set("secret", "y", kCvarServerinfo));
  ASSERT_TRUE(set("empty", "", kCvarServerinfo));
  ASSERT_TRUE(set("odd", "a\\b"));
  ASSERT_TRUE(table.adopt(cvar("odd", "a\\b", kCvarServerinfo)));
  ASSERT_TRUE(set("pace", "2", kCvarServerinfo));
  EXPECT_EQ(table.info_string(kCvarServerinfo), "\\speed\\2");
}

TEST_F(CvarTableTest, AnInfoStringIsCappedWithTheEnginesKeysFirst) {
  for (int i = 0; i < 3000; i++)
    ASSERT_TRUE(table.adopt(cvar("a" + std::to_string(i), std::string(4000, 'v'), kCvarServerinfo)));
  ASSERT_TRUE(set("speed", "2", kCvarServerinfo));
  table.declare({.name = "version", .initial = "1", .help = "", .flags = kCvarServerinfo});
  ASSERT_TRUE(set("z", "3", kCvarServerinfo));
  EXPECT_EQ(table.info_string(kCvarServerinfo),
            "\\version\\1\\speed\\2\\a0\\" + std::string(4000, 'v') + "\\z\\3");
  EXPECT_EQ(table.info_string(kCvarServerinfo, 10), "\\version\\1");
}

TEST_F(CvarTableTest, AModIsGivenBothNamesAndNoSecret) {
  EXPECT_EQ(shown(table.share_all()), (List{"slots=8", "home=", "secret=", "speed=1", "pace=1"}));
  ASSERT_TRUE(set("secret", "y"));
  ASSERT_TRUE(set("speed", "2"));
  ASSERT_TRUE(set("slots", "8"));
  EXPECT_EQ(shown(table.share_changes()), (List{"secret=", "speed=2", "pace=2"}));
  EXPECT_EQ(shown(table.share_changes()), List());
  table.mark_all_changed();
  EXPECT_EQ(table.share_changes().size(), table.share_all().size());
}

TEST_F(CvarTableTest, ARefusedChangeIsUndoneInTheModsCopy) {
  EXPECT_FALSE(table.adopt(cvar("slots", "99")));
  EXPECT_FALSE(table.adopt(cvar("secret", "mine")));
  EXPECT_FALSE(table.adopt({"speed", "1", "99", 0}));
  EXPECT_EQ(shown(table.share_changes()), (List{"secret=", "slots=8", "speed=1", "pace=1"}));
  EXPECT_EQ(secret.value, "x");
}

TEST_F(CvarTableTest, AModMayPublishButNotLockTheEnginesCvars) {
  EXPECT_TRUE(table.adopt(cvar("speed", "1", kCvarFlags)));
  EXPECT_FALSE(table.adopt(cvar("secret", "", kCvarFlags)));
  EXPECT_EQ(speed.flags, kCvarServerinfo);
  EXPECT_EQ(secret, cvar("secret", "x"));
}

TEST_F(CvarTableTest, TheLastOfAModsChangesInAStepCounts) {
  EXPECT_FALSE(table.adopt(cvar("speed", "99")));
  EXPECT_TRUE(table.adopt(cvar("speed", "2")));
  EXPECT_TRUE(table.adopt(cvar("pace", "3")));
  EXPECT_EQ(shown(table.share_changes()), (List{"speed=3", "pace=3"}));
}

TEST_F(CvarTableTest, TheAdminsChangeDuringAStepWins) {
  ASSERT_TRUE(set("limit", "20"));
  EXPECT_TRUE(table.adopt(cvar("limit", "0", kCvarLatch)));
  EXPECT_EQ(table.share_changes(), std::vector{cvar("limit", "20", kCvarLatch)});
  EXPECT_TRUE(table.adopt(cvar("limit", "30")));
  EXPECT_EQ(table.find("limit")->cvar.value, "30");
}

TEST_F(CvarTableTest, AModCannotCatchASecretUnderAnotherSpelling) {
  ASSERT_TRUE(table.adopt(cvar("Secret", "")));
  ASSERT_TRUE(set("Secret", "y"));
  EXPECT_EQ(secret.value, "y");
  EXPECT_EQ(table.find("Secret")->cvar.value, "");
}

}  // namespace
}  // namespace bulkhead
