#include "shared/movement/pmove.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <random>

#include "mods/arena/mapbuilder/build_map.h"
#include "shared/abi/contents.h"
#include "shared/world/world.h"

namespace bulkhead {
namespace {

// Lanes that run east, with one obstacle in each at x = 0.
constexpr std::string_view kCourse = R"(
  texture ice slick
  room   -1024 -512    0  1024 1024 512
  box        0 -512    0   512 -384  18
  box        0 -384    0   512 -256  19
  box        0 -256    0   512 -128 128  rise=+x
  box        0  128   40   512  256 128
  box        0  256    0   512  384 256
  ladder    -4  256    0     0  384 256
  room    -512  384 -256     0  512   0
  water   -512  384 -256     0  512  -8
  box    -1024  640    0  1024  768   8  skin=ice
)";
constexpr float kStepLane = -448, kLedgeLane = -320, kRampLane = -192, kOpenLane = 0, kTunnelLane = 192,
                kLadderLane = 320, kPoolLane = 448, kIceLane = 704;

constexpr UserCmd command(int forward, int up = 0) {
  UserCmd cmd{};
  cmd.msec = 20;
  cmd.forward = static_cast<std::int16_t>(forward);
  cmd.up = static_cast<std::int16_t>(up);
  return cmd;
}
constexpr UserCmd kIdle = command(0), kRun = command(400), kJump = command(0, 400),
                  kCrawl = command(400, -400);

class PmoveTest : public ::testing::Test {
 protected:
  PmoveTest() {
    current = this;
    world.set_edicts({&world_edict, sizeof(Edict), 1});
    move.s.gravity = 800;
    move.trace = [](Vec3* start, Vec3* mins, Vec3* maxs, Vec3* end) {
      Trace trace = current->world.trace(*start, *mins, *maxs, *end, nullptr, kMaskPlayerSolid);
      trace.contents |= current->floor_current;
      return trace;
    };
    move.pointcontents = [](Vec3* point) {
      return current->world.point_contents(*point) | current->water_current;
    };
  }

  void put(float x, float y, float z = 24.125f) {
    const auto eighths = [](float units) { return static_cast<std::int16_t>(units * 8); };
    move.s.origin = {eighths(x), eighths(y), eighths(z)};
    move.s.velocity = {};
    move.s.flags = move.s.time = 0;
  }

  // Each command lasts a fiftieth of a second.
  void play(const UserCmd& cmd, int count = 1) {
    for (int i = 0; i < count; ++i) {
      move.cmd = cmd;
      move_player(move, rules);
    }
  }

  float at(int axis) const { return move.s.origin[axis] / 8.0f; }
  float speed(int axis) const { return move.s.velocity[axis] / 8.0f; }
  bool has(int flag) const { return (move.s.flags & flag) != 0; }

  static inline PmoveTest* current = nullptr;  // The callbacks are plain functions.
  std::unique_ptr<Map> map = *Map::load(*build_map(kCourse));
  World world{*map, [](std::string_view warning) { ADD_FAILURE() << warning; }};
  Edict world_edict{};
  Pmove move{};
  MoveRules rules;
  int floor_current = 0, water_current = 0;
};

TEST_F(PmoveTest, RunsUpToFullSpeedAndBrakesToAStop) {
  put(-900, kOpenLane);
  play(kRun);
  EXPECT_EQ(speed(0), 60);
  play(kRun, 50);
  EXPECT_EQ(speed(0), 300);
  EXPECT_EQ(move.groundentity, &world_edict);
  play(kIdle, 25);
  EXPECT_EQ(speed(0), 0);
}

TEST_F(PmoveTest, KeepsSlidingOnIce) {
  put(-900, kIceLane, 32.125f);
  play(kRun, 25);
  play(kIdle, 25);
  EXPECT_EQ(speed(0), 300);
}

TEST_F(PmoveTest, ClimbsAStepOfEighteenButNotOfNineteen) {
  put(-64, kStepLane);
  play(kRun, 30);
  EXPECT_GT(at(0), 32);
  EXPECT_NEAR(at(2), 18 + 24, 0.125);
  put(-64, kLedgeLane);
  play(kRun, 30);
  EXPECT_NEAR(at(0), -16, 0.125);
}

TEST_F(PmoveTest, WalksUpARampAndSlidesAlongAWall) {
  put(-64, kRampLane);
  play(kRun, 60);
  EXPECT_GT(at(2), 64);

  put(1000, kOpenLane);
  UserCmd slantwise = kRun;
  slantwise.angles[1] = 8192;
  play(slantwise, 25);
  EXPECT_NEAR(at(0), 1024 - 16, 0.25);
  EXPECT_GT(at(1), 50);
}

TEST_F(PmoveTest, JumpsOncePerPress) {
  put(0, kOpenLane);
  float peak = 0;
  for (int i = 0; i < 60; ++i) {
    play(kJump);
    peak = std::max(peak, at(2));
  }
  EXPECT_NEAR(peak - 24, 43, 1.5);
  EXPECT_TRUE(has(kPmoveOnGround) && has(kPmoveJumpHeld));
  play(kIdle);
  play(kJump);
  EXPECT_EQ(speed(2), 270 - 16);
}

TEST_F(PmoveTest, CannotJumpJustAfterAHardLanding) {
  put(0, kOpenLane);
  move.s.velocity[2] = -500 * 8;
  play(kJump);
  EXPECT_TRUE(has(kPmoveTimeLand) && has(kPmoveOnGround));
  EXPECT_EQ(move.s.time, 25 - 2);
  play(kJump, 12);
  EXPECT_GT(speed(2), 0);
}

TEST_F(PmoveTest, StaysDuckedUnderALowRoof) {
  put(-32, kTunnelLane);
  play(kCrawl, 50);
  EXPECT_EQ(speed(0), 100);
  play(kIdle);
  EXPECT_EQ(move.maxs[2], 4);
  EXPECT_EQ(move.viewheight, -2);
  play(command(-400), 60);
  EXPECT_FALSE(has(kPmoveDucked));
  EXPECT_EQ(move.viewheight, 22);
}

TEST_F(PmoveTest, ClimbsALadderAndHangsOnIt) {
  put(-20.25f, kLadderLane);
  play(command(400, 400), 25);
  play(kRun, 25);
  const float height = at(2);
  EXPECT_GT(height, 100);
  play(kRun, 25);
  EXPECT_EQ(at(2), height);
}

TEST_F(PmoveTest, SinksInWaterAndSwimsAtHalfSpeed) {
  put(-480, kPoolLane, -100);
  play(kIdle, 25);
  EXPECT_EQ(move.waterlevel, 3);
  EXPECT_EQ(move.watertype & kMaskWater, kContentsWater);
  EXPECT_EQ(speed(2), -30);
  play(kRun, 50);
  EXPECT_NEAR(speed(0), 150, 0.125);
}

TEST_F(PmoveTest, LeapsOutOfWaterAtABank) {
  put(-20, kPoolLane, -12);
  play(kRun);
  EXPECT_TRUE(has(kPmoveTimeWaterJump));
  play(kRun, 60);
  EXPECT_GT(at(0), 0);
  EXPECT_EQ(move.waterlevel, 0);
}

TEST_F(PmoveTest, DriftsWithConveyorsAndCurrents) {
  floor_current = kContentsCurrentWest;
  put(0, kOpenLane);
  play(kIdle, 25);
  EXPECT_EQ(speed(0), -100);

  water_current = kContentsCurrentEast;
  put(-480, kPoolLane, -100);
  play(kIdle, 25);
  EXPECT_GT(speed(0), 140);
}

TEST_F(PmoveTest, SteersInTheAirByTheRules) {
  put(0, kOpenLane, 400);
  play(kRun, 2);
  EXPECT_EQ(speed(0), 12);
  rules.air_accelerate = 0.5f;
  play(kRun, 5);
  EXPECT_EQ(speed(0), 30);
}

TEST_F(PmoveTest, LimitsOnlyLookingDown) {
  UserCmd cmd = kIdle;
  put(0, kOpenLane);
  move.s.delta_angles = {0, 32767, 0};
  cmd.angles = {20000, 16385, 0};
  play(cmd);
  EXPECT_EQ(move.viewangles, Vec3(89, -90, 0));
  cmd.angles[0] = -24576;
  play(cmd);
  EXPECT_EQ(move.viewangles[0], -135);
}

TEST_F(PmoveTest, HoldsStillWhenFrozenDeadOrTeleporting) {
  for (const PmoveType type : {PmoveType::kFreeze, PmoveType::kDead, PmoveType::kNormal}) {
    put(0, kOpenLane);
    move.s.type = type;
    if (type == PmoveType::kNormal) {
      move.s.flags = kPmoveTimeTeleport;
      move.s.time = 14;
    }
    play(command(400, 400), 6);
    EXPECT_EQ(move.s.origin, (Shorts3{0, 0, 193}));
  }
  play(kRun);
  EXPECT_GT(at(0), 0);
}

TEST_F(PmoveTest, SpectatorFliesThroughWalls) {
  move.s.type = PmoveType::kSpectator;
  put(-64, kLadderLane, 100);
  play(kRun, 50);
  EXPECT_GT(at(0), 100);
  EXPECT_EQ(at(2), 100);
}

TEST_F(PmoveTest, FreesAPlayerWhoIsPutJustInsideTheFloor) {
  put(0, kOpenLane, 24);
  move.snapinitial = 1;
  play(kIdle);
  EXPECT_EQ(at(2), 24.125f);
}

TEST_F(PmoveTest, NeverEndsInsideAWall) {
  std::mt19937 random(1);
  const auto any = [&] { return static_cast<std::int16_t>(random()); };
  for (int round = 0; round < 2000; ++round) {
    if (round % 20 == 0) put(-64, static_cast<float>(random() % 8) * 128 - 448);
    UserCmd cmd{static_cast<std::uint8_t>(random() % 100), 0, {any(), any(), 0}, any(), any(), any(), 0, 0};
    play(cmd, 5);
    Vec3 origin{at(0), at(1), at(2)};
    ASSERT_EQ(move.trace(&origin, &move.mins, &move.maxs, &origin).allsolid, 0) << "round " << round;
  }
}

TEST_F(PmoveTest, SurvivesAnyAnswerFromTheCallbacks) {
  static std::mt19937 random(2);
  static Edict anything{};
  static const auto wild = [] {
    return std::array{0.0f, 0.5f, 1.0f, -1.0f, 1e30f, INFINITY, NAN}[random() % 7];
  };
  move.pointcontents = [](Vec3*) { return static_cast<int>(random()); };
  move.trace = [](Vec3*, Vec3* mins, Vec3*, Vec3*) {
    Trace trace{};
    trace.allsolid = random() % 8 == 0 ? 1 : 0;
    trace.fraction = wild();
    trace.endpos = {wild(), wild(), wild()};
    trace.plane.normal = {wild(), wild(), wild()};
    trace.contents = static_cast<int>(random());
    trace.ent = &anything;
    (*mins)[2] = wild();
    return trace;
  };
  for (int round = 0; round < 20000; ++round) {
    move.s.type = static_cast<PmoveType>(static_cast<int>(random() % 8) - 1);
    move.s.flags = static_cast<std::uint8_t>(random());
    move.s.time = random() % 2;
    move.snapinitial = round % 2;
    play(command(static_cast<int>(random() % 800) - 400, static_cast<int>(random() % 800) - 400));
    ASSERT_LE(move.numtouch, 32);
    ASSERT_LE(move.waterlevel, 3);
  }
}

}  // namespace
}  // namespace bulkhead
