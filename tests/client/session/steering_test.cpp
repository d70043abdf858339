// From a key to the player's place: bindings, controls and prediction.
#include <gtest/gtest.h>

#include "host/client/input/bindings.h"
#include "host/client/input/controls.h"
#include "host/client/session/connection.h"
#include "host/client/session/predictor.h"
#include "mods/arena/mapbuilder/build_map.h"
#include "shared/abi/contents.h"
#include "shared/math/angles.h"
#include "tests/support/chance.h"

namespace bulkhead {
namespace {

class Steering : public ::testing::Test {
 protected:
  Steering() { bindings_.declare_commands(console_); }

  void run(std::optional<Script> script) {
    CommandBuffer buffer({[this](std::string_view text) { printed_ += text; }});
    ASSERT_TRUE(!script || buffer.append(std::move(*script)));
    console_.run(buffer);
  }
  void type(std::string text) { run(Script{std::move(text)}); }
  void press(char key) { run(bindings_.press(static_cast<Key>(key))); }
  void release(char key) { run(bindings_.release(static_cast<Key>(key))); }
  UserCmd next_move(float seconds = 0.02F, float time_scale = 1) {
    controls_.advance(seconds, seconds * time_scale, {});
    return controls_.take_move();
  }

  Console console_;
  Controls controls_{console_};
  Bindings bindings_;
  std::string printed_;
};

TEST_F(Steering, ATapBetweenTwoMovesCountsOnce) {
  type("bind f +attack; impulse 7");
  press('f');
  release('f');
  const UserCmd first = next_move(), second = next_move();
  EXPECT_EQ(first.buttons & 1, 1);
  EXPECT_EQ(first.impulse, 7);
  EXPECT_EQ(second.buttons + second.impulse, 0);
}

TEST_F(Steering, AButtonIsHeldUntilItsLastKeyIsReleased) {
  type("bind w +forward; bind i +forward");
  press('w');
  press('i');
  next_move();
  release('w');
  EXPECT_EQ(next_move().forward, 400);
  type("+speed");
  EXPECT_EQ(next_move().forward, 200);
  type("bind i +back");
  release('i');
  EXPECT_EQ(next_move().forward, 0) << "a key ends what it began, whatever it is bound to by then";
}

TEST_F(Steering, TimescaleSlowsMovesAndNotTurning) {
  type("+left; cl_yawspeed 100");
  for (const float time_scale : {1.F, 0.25F}) {
    controls_.reset_view();
    int milliseconds = 0;
    for (int i = 0; i < 144; i++) milliseconds += next_move(1.F / 144, time_scale).msec;
    EXPECT_NEAR(milliseconds, 1000 * time_scale, 1.01);
    EXPECT_NEAR(controls_.view_angles()[kYaw], 100, 0.01);
  }
  EXPECT_EQ(next_move(10).msec, 250) << "a hitch is no leap";
}

TEST_F(Steering, TheMouseTurnsAtOnceAndStopsShortOfStraightDown) {
  controls_.take(MouseEvent{0, 0, 1000, 5000});
  controls_.advance(0, 0, {4096, 16384, 0});
  EXPECT_NEAR(controls_.view_angles()[kYaw], 90 - 66, 0.01);
  EXPECT_NEAR(controls_.view_angles()[kPitch], 89, 0.01);
}

TEST_F(Steering, SticksHaveADeadZoneAndThenGoByTheirTravel) {
  controls_.take(SticksEvent{0.1F, -0.1F, 0.1F, 0.1F});
  EXPECT_EQ(next_move(1).forward, 0);
  EXPECT_EQ(controls_.view_angles(), Vec3{});

  controls_.take(SticksEvent{0, -0.575F, 1, 0});
  EXPECT_NEAR(next_move(0.25F).forward, 200, 1);
  EXPECT_NEAR(controls_.view_angles()[kYaw], -60, 0.01);

  controls_.release_all();
  EXPECT_EQ(next_move().forward, 0);
}

TEST_F(Steering, EveryKeyCanBeSavedAndBoundAgain) {
  for (int code = 0; code < kKeyCount; code++) {
    const auto key = static_cast<Key>(code);
    if (!name_of(key).empty()) bindings_.bind(key, fmt::format("say {} $name; wait // now", code));
  }
  const std::string config = bindings_.to_config();
  type("unbindall");
  EXPECT_EQ(bindings_.to_config(), "");
  type(config);
  EXPECT_EQ(printed_, "");
  EXPECT_EQ(bindings_.to_config(), config);
}

TEST_F(Steering, ABindingKeepsItsAuthorsRightsAndOnlyThePlayersIsSaved) {
  type("bind x mine; bind nokey a");
  EXPECT_NE(printed_.find("\"nokey\" is not a key"), std::string::npos);
  run(Script{"bind x theirs", Rights::kAutoexec});
  const std::optional<Script> script = bindings_.press(Key{'x'});
  ASSERT_TRUE(script);
  EXPECT_EQ(script->text, "theirs");
  EXPECT_EQ(script->rights, Rights::kAutoexec);
  EXPECT_EQ(bindings_.to_config(), "bind x \"mine\"\n");
}

// A yard with stairs, a ramp, a pool, a turned wall that is an entity, and another player.
class Yard final : public Obstacles {
 public:
  Yard() {
    world_.set_edicts({edicts_.data(), sizeof(Edict), static_cast<int>(edicts_.size())});
    Edict &other = edicts_[2], &wall = edicts_[3];
    other.solid = Solid::kBox;
    other.mins = {-16, -16, -24};
    other.maxs = {16, 16, 32};
    other.s.origin = {-80, 0, 24};
    wall.solid = Solid::kBsp;
    wall.s.modelindex[0] = 2;
    wall.mins = map_->model(1).mins;
    wall.maxs = map_->model(1).maxs;
    wall.s.origin = {0, -100, 0};
    wall.s.angles = {0, 45, 0};
    level_->slot = 0;
    level_->configstrings.set(kCsModels + 2, "*1");
    level_->frame.entities = {{.number = 1, .solid = 8290, .origin = state.origin}};
    for (const int number : {2, 3}) {
      edicts_[number].inuse = 1;
      world_.link(edicts_[number]);
      level_->frame.entities.push_back(pack_entity(static_cast<EntityId>(number), edicts_[number].s));
    }
  }

  Trace trace(const Vec3& start, const Vec3& mins, const Vec3& maxs, const Vec3& end) override {
    const Trace result = world_.trace(start, mins, maxs, end, nullptr, kMaskPlayerSolid);
    if (result.fraction < 1 && result.ent > edicts_.data()) entity_bumps++;
    return result;
  }
  int contents_at(const Vec3& point) override { return world_.point_contents(point); }

  PmoveState after(const PmoveState& before, const UserCmd& move) {
    Pmove step{};
    step.s = before;
    step.cmd = move;
    move_player(step, {}, this);
    return step.s;
  }

  // Gives the client a frame, and returns the miss.
  int show(const PmoveState& shown, std::uint32_t acknowledged) {
    PlayerState player{};
    player.pmove = shown;
    level_->frame.player = pack_player(player);
    return predictor.frame_arrived(acknowledged);
  }

 private:
  std::unique_ptr<Map> map_ = std::move(*Map::load(*build_map(R"(
    room -192 -192 0  192 192 256
    room -192 96 -64  -64 192 0
    water -192 96 -64  -64 192 -8
    box 64 -64 0  192 64 64 rise=+x steps=4
    box 0 96 0  192 192 64 rise=+x
    entity func_wall {
      box -48 -8 0  48 8 64
    }
  )")));
  std::unique_ptr<LevelState> level_ = std::make_unique<LevelState>();
  std::vector<Edict> edicts_ = std::vector<Edict>(4);
  World world_{*map_, [](std::string_view) {}};

 public:
  PmoveState state{PmoveType::kNormal, {0, 0, 193}, {}, kPmoveOnGround, 0, 800, {}};
  Predictor predictor{*map_, *level_};
  int entity_bumps = 0;
};

// The server's end of the connection. It makes up for lost packets from the older moves of the next.
struct MoveRunner {
  void receive(ByteView packet) {
    const std::optional<Netchan::Incoming> incoming = channel.receive(packet);
    ASSERT_TRUE(incoming);
    Reader in(incoming->payload);
    const auto moves = std::get<MoveMessage>(read_client_message(in).value()).moves;
    for (const UserCmd& move : std::span(moves).last(1 + incoming->lost)) state = yard.after(state, move);
  }

  Yard& yard;
  PmoveState state = yard.state;
  Netchan channel{Netchan::End::kServer};
};

TEST(Prediction, IsWhereTheServerPutsThePlayerDespiteLatencyAndLoss) {
  int bumps = 0;
  for (unsigned seed = 0; seed < 12; seed++) {
    SCOPED_TRACE(seed);
    testing::Chance chance(seed);
    Yard yard;
    MoveRunner server{yard};
    const int latency = 1 + chance.below(20);  // In moves, each way.
    std::map<int, Bytes> outward;              // Both by when they arrive.
    std::map<int, std::pair<PmoveState, std::uint32_t>> homeward;
    int tick = 0;
    Connection connection(
        [&](ByteView packet) {
          if (tick % 3 == 0 || !chance.one_in(3))
            outward[tick + latency].assign(packet.begin(), packet.end());
        },
        1, {});

    yard.show(yard.state, 0);
    for (UserCmd move{}; tick < 600; tick++) {
      if (tick % 25 == 0) {
        const auto pace = [&] { return static_cast<std::int16_t>(400 * (chance.below(3) - 1)); };
        move.forward = 400;
        move.side = pace();
        move.up = pace();
        move.angles = {static_cast<std::int16_t>(chance.below(8000) - 4000), chance.any<std::int16_t>(), 0};
      }
      move.msec = 1 + chance.below(40);
      yard.predictor.move_sent(connection.send_move(move, -1, {}), move);
      yard.state = yard.after(yard.state, move);

      if (outward.contains(tick)) server.receive(outward[tick]);
      if (tick % 6 == 0 && !chance.one_in(4))
        homeward[tick + latency] = {server.state, server.channel.received().sequence};
      if (homeward.contains(tick)) {
        ASSERT_EQ(yard.show(homeward[tick].first, homeward[tick].second), 0) << tick;
      }
      ASSERT_EQ(yard.predictor.origin({}, 1), from_eighths(yard.state.origin)) << tick;
    }
    bumps += yard.entity_bumps;
  }
  EXPECT_GT(bumps, 100) << "the walks should try the entities too";
}

UserCmd move_of(std::int16_t forward) {
  UserCmd move{};
  move.msec = 20;
  move.forward = forward;
  return move;
}

TEST(Prediction, SlidesOutOfAnErrorAndJumpsWithATeleport) {
  Yard yard;
  const auto x_after = [&](float seconds) { return yard.predictor.origin({}, seconds).value()[0]; };
  yard.show(yard.state, 0);
  yard.predictor.move_sent(1, move_of(0));
  yard.state.origin[0] = 16 * 8;
  EXPECT_EQ(yard.show(yard.state, 1), 16 * 8);
  for (const float x : {0.F, 4.F, 8.F, 12.F, 16.F, 16.F}) EXPECT_NEAR(x_after(x == 0 ? 0 : 0.025F), x, 0.01);

  yard.predictor.move_sent(2, move_of(0));
  yard.state.origin[0] = -150 * 8;
  EXPECT_EQ(yard.show(yard.state, 2), 0);
  EXPECT_EQ(x_after(0), -150);
}

TEST(Prediction, GlidesUpStairs) {
  Yard yard;
  yard.show(yard.state, 0);
  float height = yard.predictor.origin({}, 0).value()[2];
  for (std::uint32_t packet = 1; packet < 60; packet++) {
    yard.predictor.move_sent(packet, move_of(200));
    const float before = std::exchange(height, yard.predictor.origin({}, 0.02F).value()[2]);
    EXPECT_LT(height - before, 8) << "a step is 16 high";
  }
  EXPECT_NEAR(height, 64 + 24, 0.2);
}

TEST(Prediction, StopsWhenTheServerIsQuietOrForbidsIt) {
  Yard yard;
  EXPECT_FALSE(yard.predictor.origin({}, 0));
  yard.show(yard.state, 0);
  UserCmd creep = move_of(400);
  creep.msec = 2;
  for (std::uint32_t packet = 1; packet < 5000; packet++) yard.predictor.move_sent(packet, creep);
  EXPECT_LT(yard.predictor.origin(creep, 1).value()[0], 80);
  yard.predictor.forget_moves(5000);
  EXPECT_EQ(yard.predictor.origin({}, 1), from_eighths(yard.state.origin));

  yard.state.flags |= kPmoveNoPrediction;
  yard.show(yard.state, 5000);
  EXPECT_FALSE(yard.predictor.origin({}, 0));
}

}  // namespace
}  // namespace bulkhead
