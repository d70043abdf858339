// What clients are sent: entities, sounds, messages and configstrings.
#include "fixture.h"
#include "shared/abi/state.h"

namespace bulkhead::testing {
namespace {

class FrameTest : public ServerTest {
 protected:
  // The entities that are not players.
  static std::vector<int> seen_by(const TestClient& client) {
    std::vector<int> numbers;
    for (const WireEntity& entity : client.frame().entities) {
      if (entity.number > 8) numbers.push_back(entity.number);
    }
    return numbers;
  }

  // One byte of each message of a kind.
  static std::vector<int> heard_by(const TestClient& client, ServerOp op, int at) {
    std::vector<int> values;
    for (const Bytes& message : client.heard(op)) values.push_back(message.at(at));
    return values;
  }
};

TEST_F(FrameTest, EntitiesAreCulledByVisibilityAndAreas) {
  server.play();
  const TestClient& ann = server.join("ann");
  server.act("sv put 20 -288 40 24; sv put 21 288 0 24; sv put 22 0 2000 24");
  EXPECT_THAT(seen_by(ann), ElementsAre(20));
  const auto closed = ann.frame().area_bits;
  server.act("sv portal 1 1");
  EXPECT_THAT(seen_by(ann), ElementsAre(20, 21));
  EXPECT_NE(ann.frame().area_bits, closed);
  server.act("sv hide 20; sv portal 1 0");
  EXPECT_THAT(seen_by(ann), IsEmpty());
}

TEST_F(FrameTest, AnEntityWithoutAModelIsSentOnlyNearby) {
  server.play();
  const TestClient& ann = server.join("ann");
  server.act("sv portal 1 1; sv put 20 -200 0 24 0 5; sv put 21 288 0 24 0 5; sv put 22 -200 0 24 0 0");
  server.act(fmt::format("sv put 23 288 0 24 0 5 {}", kRenderBeam));
  EXPECT_THAT(seen_by(ann), ElementsAre(20, 23));
}

TEST_F(FrameTest, InuseCountsOnlyIfTheModSaysSo) {
  server.play();
  const TestClient& ann = server.join("ann");
  server.act("sv put 20 -288 40 24; sv unuse 20");
  EXPECT_THAT(seen_by(ann), ElementsAre(20));
  server.run("set puppet_features 2; map one");
  wait_for_level(ann, 1);
  server.act("sv put 20 -288 40 24; sv put 21 -288 40 24; sv unuse 20");
  EXPECT_THAT(seen_by(ann), ElementsAre(21));
}

TEST_F(FrameTest, AChasedPlayerAndOnesOwnMissileAreOutOfTheWay) {
  server.play({"+set puppet_features 1"});
  const TestClient& ann = server.join("ann");
  const TestClient& bob = server.join("bob");
  server.act("sv watch 1 2; sv put 20 -288 40 24 1 0 0 1");
  EXPECT_EQ(ann.entity(2)->models[0], 0);
  EXPECT_EQ(bob.entity(1)->models[0], kPlayerModel);
  EXPECT_EQ(ann.entity(20)->solid, 0);
  EXPECT_NE(bob.entity(20)->solid, 0);
}

TEST_F(FrameTest, AnEventRaisedBetweenFramesIsSentOnce) {
  server.play();
  const TestClient& ann = server.join("ann");
  server.act("sv event 1; sv say between");
  server.pass_frames(ann, 2);
  EXPECT_EQ(
      std::ranges::count_if(ann.frames, [](const Frame& frame) { return frame.entities.at(0).event != 0; }),
      1);
}

TEST_F(FrameTest, ACrowdIsShedFromTheFarEndAndReliableDataStillArrives) {
  server.play();
  const TestClient& ann = server.join("ann", "\\rate\\100000");
  server.act("sv crowd 900; sv flood 500");
  server.until([&] { return ann.printed.ends_with("flood 499\n"); });
  EXPECT_EQ(std::ranges::count(ann.printed, '\n'), 500);
  const std::vector<int> seen = seen_by(ann);
  ASSERT_GT(seen.size(), 80U);
  EXPECT_EQ(seen.front(), kMaxEdicts - static_cast<int>(seen.size()))
      << "the nearest have the highest numbers";
  for (const int number : seen) EXPECT_EQ(ann.entity(number)->frame, ann.frame().player.stats[kStatFrames]);
  EXPECT_EQ(ann.frame().number - ann.frames.front().number + 1, static_cast<int>(ann.frames.size()));
}

TEST_F(FrameTest, AFloodOfPrintsDropsNobody) {
  server.play();
  const TestClient& ann = server.join("ann");
  EXPECT_THAT(server.act("sv flood 200000"), HasSubstr("too much in one frame"));
  server.pass_frames(ann, 3);
  EXPECT_TRUE(ann.playing());
}

TEST_F(FrameTest, TheRateLimitWithholdsFramesAndSaysHowMany) {
  server.play();
  const TestClient& slow = server.join("slow", "\\rate\\5000");
  server.run("sv crowd 200");
  server.until([&] { return slow.frame().withheld > 0; });
  EXPECT_EQ(slow.frame().number, slow.frames.at(slow.frames.size() - 2).number + slow.frame().withheld + 1);
}

TEST_F(FrameTest, MulticastsReachThoseInRange) {
  server.play();
  const TestClient& ann = server.join("ann");
  TestClient& loading = server.knock("loading");
  loading.begins = false;
  server.until([&] { return loading.levels_loaded == 1; });
  server.act("sv cast 0 1 0 2000 24; sv cast 1 2 0 2000 24; sv cast 2 3 -200 0 24; sv cast 2 4 288 0 24");
  server.act("sv portal 1 1; sv cast 1 5 288 0 24; sv portal 1 0");
  server.act("sv cast 3 6");
  server.until([&] { return !loading.heard(ServerOp::kMuzzleFlash).empty(); });
  EXPECT_THAT(heard_by(ann, ServerOp::kMuzzleFlash, 3), ElementsAre(1, 3, 5, 6));
  EXPECT_THAT(heard_by(loading, ServerOp::kMuzzleFlash, 3), ElementsAre(6));
}

TEST_F(FrameTest, SoundsCarryAPlaceWhenTheClientLacksOne) {
  server.play();
  const TestClient& ann = server.join("ann");
  server.act("sv put 20 -288 40 24; sv put 22 0 2000 24");
  for (const std::string sound : {"20 1 0 1 1", "22 2 0 1 1", "22 3 8 1 1", "22 4 0 0 1", "20 5 16 1 0.5"}) {
    server.act("sv sound " + sound);
  }
  EXPECT_THAT(heard_by(ann, ServerOp::kSound, 2), ElementsAre(1, 3, 4, 5));
  constexpr int kPlaced = kSoundEntity | kSoundOrigin;
  EXPECT_THAT(heard_by(ann, ServerOp::kSound, 1),
              ElementsAre(kSoundEntity, kPlaced, kPlaced | kSoundAttenuation, kPlaced | kSoundVolume));
}

TEST_F(FrameTest, AClientChoosesItsLevelOfPrints) {
  server.play();
  const TestClient& ann = server.join("ann", "\\msg\\2");
  server.act("sv tell 1 1 low; sv tell 1 2 high");
  EXPECT_EQ(ann.printed, "high\n");
}

TEST_F(FrameTest, OnlyTheStatusBarAndGeneralStringsRunOn) {
  server.play();
  const TestClient& early = server.join("early");
  server.act("sv configstring 5 1500; sv configstring 800 100; sv configstring 1600 200");
  const TestClient& late = server.join("late");
  server.until([&] { return early.configstrings.contains(1600); });
  for (const TestClient* client : {&early, &late}) {
    const auto& strings = client->configstrings;
    EXPECT_EQ(strings.at(kCsStatusBar).size(), 21 * kConfigstringSlot);
    EXPECT_EQ(strings.at(kCsStatusBar + 21).size(), 1500 - 21 * kConfigstringSlot);
    EXPECT_EQ(strings.at(800).size(), 63U);
    EXPECT_EQ(strings.at(1600).size(), 200U);
    EXPECT_FALSE(strings.contains(1601));
  }
}

}  // namespace
}  // namespace bulkhead::testing
