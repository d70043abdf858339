// sv_fps, with the puppet saying that it can follow.
#include <gmock/gmock.h>

#include "visitor.h"

namespace bulkhead::testing {
namespace {

using ::testing::HasSubstr;

class FrameRateTest : public Venue {
 protected:
  // The puppet counts from 1, so its frames 1, 5, 9 and so on are the key frames at 40 a second.
  static void expect_pace(const Visitor& visitor, int stride) {
    const int divisor = 4 / stride;
    EXPECT_EQ(visitor.level().timing.divisor, divisor);
    const std::span last = std::span(visitor.frames).last(3);
    for (const Frame& frame : last) {
      EXPECT_EQ(frame.player.stats[22] - last[0].player.stats[22], stride * (frame.number - last[0].number));
      EXPECT_EQ(frame.number % divisor == 0, frame.player.stats[22] % 4 == 1);
    }
  }
};

TEST_F(FrameRateTest, EachClientGetsItsRateAndMissesNoEventOrEffect) {
  server.play({"+set sv_fps 40", "+set puppet_features 2048"});
  Visitor &old = join(34), &fast = join(36, 0), &half = join(36, 30), &unasked = join(36);
  const auto expect_paces = [&] {
    pass_frames(5);
    expect_pace(old, 4);
    expect_pace(fast, 1);
    expect_pace(half, 2);
    expect_pace(unasked, 4);
  };
  expect_paces();
  for (int i = 0; i < 6; i++) {
    server.run("sv event 1; sv cast 0 7 0 0 0");
    pass_frames(2);
    const std::size_t frames = fast.frames.size() + i;
    until([&] { return fast.frames.size() >= frames; });
  }
  pass_frames(2);
  for (const Visitor& visitor : visitors) {
    const auto is_key_with_event = [&](const Frame& frame) {
      return visitor.level().timing.is_key(frame.number) && entity_in(frame, 1) != nullptr &&
             entity_in(frame, 1)->event != 0;
    };
    EXPECT_EQ(std::ranges::count_if(visitor.frames, is_key_with_event), 6);
    EXPECT_EQ(visitor.flashes, 6);
  }

  for (const char* seconds : {"0.125", "0.15", "0.175"}) {
    type(fmt::format("game_rewind {}; echo rewound", seconds), "rewound");
    expect_paces();
  }
  fast.connection.send_setting(SettingMessage::Name::kFps, 10);
  until([&] { return fast.level().timing.divisor == 1; });
  pass_frames(4);
  expect_pace(fast, 4);
  EXPECT_TRUE(std::ranges::is_sorted(fast.frames, {}, &Frame::number));
}

TEST_F(FrameRateTest, AModThatCannotFollowRunsAt10AndTheWishIsKept) {
  server.play({"+set sv_fps 60"});
  EXPECT_THAT(server.output(), HasSubstr("sv_fps is 10 for this mod"));
  EXPECT_THAT(server.run("sv cvar sv_fps"), HasSubstr("[10]"));
  const Visitor& visitor = join(36, 0);
  EXPECT_EQ(visitor.level().timing.divisor, 1);
  EXPECT_THAT(server.run("sv_fps 25"), HasSubstr("must be 10, 20, 30, 40, 50 or 60"));
  type("set puppet_features 2048; map two", "Playing two");
  until([&] { return visitor.level().timing.divisor == 6; });
}

}  // namespace
}  // namespace bulkhead::testing
