#include "shared/protocol/frame.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "shared/protocol/client_messages.h"
#include "shared/protocol/game_messages.h"
#include "shared/protocol/server_messages.h"
#include "tests/support/chance.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

using testing::Chance;

constexpr int kClients = 8;

WireEntity altered(Chance& chance, const WireEntity& from) {
  WireEntity to = chance.altered(from, chance.one_in(10) ? 60 : chance.below(5));
  to.number = from.number;
  return to;
}

// Another frame of the same world: entities change, come and go.
Frame after(Chance& chance, const Frame& base, const Baselines& baselines, int newcomers) {
  std::map<int, WireEntity> entities;
  for (const WireEntity& old : base.entities) {
    if (!chance.one_in(8)) entities[old.number] = altered(chance, old);
  }
  for (int i = 0; i < newcomers; i++) {
    WireEntity entity = baselines[1 + chance.below(chance.one_in(8) ? kClients : kMaxEdicts - 1)];
    entities[entity.number] = altered(chance, entity);
  }
  Frame frame;
  frame.number = std::max(base.number, 0) + 1;
  frame.withheld = chance.below(256);
  frame.area_bytes = chance.below(33);
  std::ranges::copy(chance.bytes(frame.area_bytes), frame.area_bits.begin());
  frame.player = chance.altered(base.player, chance.below(200));
  for (const auto& each : entities) frame.entities.push_back(each.second);
  return frame;
}

TEST(EntityDelta, HasTheBytesThatClientsExpect) {
  WireEntity entity;
  entity.number = 300;
  entity.models[0] = 7;
  entity.effects = 0x8000;
  entity.origin[0] = -8;
  Writer out;
  write_entity_delta(out, {}, entity, DeltaKind::kOrdinary);
  write_entity_delta(out, entity, entity, DeltaKind::kOrdinary);
  write_entity_removal(out, 5);
  EXPECT_EQ(out.copy(), (Bytes{0x81, 0xc9, 0x08, 44, 1, 7, 0, 0x80, 0, 0, 0xf8, 0xff, 0x40, 5}));
}

TEST(EntityDelta, AnyStateSurvivesTheTrip) {
  Chance chance(1);
  for (int round = 0; round < 5000; round++) {
    const auto id = static_cast<EntityId>(1 + chance.below(kMaxEdicts - 1));
    const WireEntity from = pack_entity(id, chance.one_in(2) ? chance.any<EntityState>() : EntityState{});
    const WireEntity to = altered(chance, from);
    Writer out;
    write_entity_delta(out, from, to, DeltaKind::kNew);
    Reader in(out.view());
    const EntityHeader header = read_entity_header(in);
    ASSERT_TRUE(read_entity_delta(in, header, from) == to && in.ok() && in.at_end()) << round;
  }
}

TEST(PlayerDelta, AnyStateSurvivesTheTrip) {
  Chance chance(2);
  for (int round = 0; round < 2000; round++) {
    const auto state = chance.any<PlayerState>();
    const WirePlayer from = pack_player(state), to = pack_player(chance.altered(state, chance.below(40)));
    Writer out;
    write_player_delta(out, from, to);
    Reader in(out.view());
    ASSERT_TRUE(read_player_delta(in, from) == to && in.ok() && in.at_end()) << round;
  }
}

TEST(Packing, GivesClientsNothingThatTheyCannotDraw) {
  PlayerState player{};
  for (const auto& [fov, sent] : {std::pair{110.5f, 110}, {0, 90}, {NAN, 90}, {-5, 90}, {256, 179}}) {
    player.fov = fov;
    EXPECT_EQ(pack_player(player).fov, sent) << fov;
  }
  player.gunindex = 257;
  EXPECT_EQ(pack_player(player).gun_model, 0);

  EntityState entity{};
  entity.modelindex = {255, 256, -1, 257};
  EXPECT_EQ(pack_entity(EntityId{1}, entity).models, (std::array<std::uint8_t, 4>{255, 0, 0, 0}));
}

TEST(Moves, SurviveTheTripWholeOrNotAtAll) {
  Chance chance(3);
  for (int round = 0; round < 2000; round++) {
    MoveMessage sent{chance.any<std::int32_t>()};
    UserCmd move{};
    for (UserCmd& each : sent.moves) each = move = chance.altered(move, chance.below(20));
    Writer out;
    write_client_message(out, sent);
    Reader in(out.view()), cut(out.view().first(chance.below(out.size())));
    const auto got = std::get<MoveMessage>(read_client_message(in).value());
    ASSERT_TRUE(got.last_frame == sent.last_frame && got.moves == sent.moves && in.at_end()) << round;
    ASSERT_FALSE(read_client_message(cut));
  }
}

class FrameTest : public ::testing::Test {
 protected:
  FrameTest() {
    for (int i = 0; i < kMaxEdicts; i++) baselines[i].number = i;
    for (WireEntity& baseline : baselines) baseline = altered(chance, baseline);
  }

  // Decodes as a client does, from its own copy of the base, and compares that with what was meant.
  void expect_shown(ByteView bytes, const Frame& meant) {
    Reader in(bytes);
    ASSERT_EQ(in.get<ServerOp>(), ServerOp::kFrame);
    seen = read_frame(
        in, [&](int number) { return number == seen.number ? &seen : nullptr; }, baselines);
    ASSERT_TRUE(in.ok() && in.at_end());
    ASSERT_TRUE(seen.number == meant.number && seen.withheld == meant.withheld &&
                seen.area_bits == meant.area_bits && seen.player == meant.player);
    ASSERT_EQ(seen.entities.size(), meant.entities.size());
    for (std::size_t i = 0; i < seen.entities.size(); i++) {
      WireEntity entity = meant.entities[i];
      const bool old_origin_matters = entity.number <= kClients || (entity.renderfx & kRenderBeam) != 0;
      if (!old_origin_matters) entity.old_origin = seen.entities[i].old_origin;
      ASSERT_TRUE(seen.entities[i] == entity) << "entity " << entity.number << " of frame " << meant.number;
    }
  }

  Chance chance{4};
  Baselines baselines;
  FrameContext context{baselines, kClients};
  Frame seen;
};

TEST_F(FrameTest, AClientFollowsAChainOfDeltas) {
  Frame base;
  for (int round = 0; round < 500; round++) {
    const Frame frame = after(chance, base, baselines, chance.below(20));
    Writer out;
    write_frame(out, round % 50 == 0 ? nullptr : &base, frame, context);
    ASSERT_NO_FATAL_FAILURE(expect_shown(out.view(), frame));
    base = frame;
  }
}

TEST_F(FrameTest, ACrowdedFrameFitsAndSaysWhatItShows) {
  constexpr std::size_t kRoomToRemoveAll = 700;
  const auto remoteness = [](const WireEntity& entity) { return static_cast<float>(entity.origin[0]); };
  Frame base;
  for (int round = 0; round < 300; round++) {
    Frame frame = after(chance, base, baselines, chance.below(chance.one_in(3) ? 600 : 40));
    const std::size_t room = kRoomToRemoveAll + chance.below(chance.one_in(3) ? 9000 : 700);
    Writer out;
    out.word(0);
    write_frame_within(room, remoteness, out, round % 50 == 0 ? nullptr : &base, frame, context);
    ASSERT_LE(out.size() - 2, room);
    ASSERT_LE(frame.entities.size(), kMaxFrameEntities);
    ASSERT_NO_FATAL_FAILURE(expect_shown(out.view().subspan(2), frame));
    base = frame;
  }
}

TEST_F(FrameTest, TheMostRemoteEntitiesGoFirst) {
  Frame frame;
  frame.entities.assign(baselines.begin() + 1, baselines.begin() + 301);
  Writer out;
  write_frame_within(
      500, [](const WireEntity& entity) { return -1.0f * entity.number; }, out, nullptr, frame, context);
  EXPECT_GT(out.size(), 450U);
  EXPECT_EQ(frame.entities.front().number + frame.entities.size(), 301U);
}

TEST_F(FrameTest, ADamagedFrameIsRejectedOrStillInOrder) {
  const Frame base = after(chance, {}, baselines, 30);
  Writer out;
  write_frame(out, &base, after(chance, base, baselines, 10), context);
  for (int round = 0; round < 2000; round++) {
    Bytes bytes = out.copy();
    bytes[chance.below(bytes.size())] = chance.below(256);
    Reader in(ByteView(bytes).subspan(1));
    const Frame frame = read_frame(
        in, [&](int number) { return number == 1 ? &base : nullptr; }, baselines);
    ASSERT_TRUE(!in.ok() || std::ranges::is_sorted(frame.entities, {}, &WireEntity::number));
  }
}

// Reads a recording as a client would. Each frame must also survive being written anew.
class Playback {
 public:
  void read_block(Reader in) {
    while (!in.at_end()) read_message(in);
    ASSERT_TRUE(in.ok()) << "after " << frames.size() << " frames";
  }

  std::map<int, Frame> frames;

 private:
  void read_message(Reader& in) {
    const auto op = Reader(in.rest()).get<ServerOp>();
    if (op == ServerOp::kServerData) {
      in.byte();
      ASSERT_EQ(in.get<std::int32_t>(), kProtocolVersion);
      in.bytes(5);
      in.string();
      in.word();
      in.string();
    } else if (op == ServerOp::kBaseline) {
      in.byte();
      const EntityHeader header = read_entity_header(in);
      baselines_[header.number] = read_entity_delta(in, header, {});
    } else if (op == ServerOp::kFrame) {
      in.byte();
      keep(read_frame(
          in, [&](int n) { return frames.contains(n) ? &frames[n] : nullptr; }, baselines_));
    } else if (const Result<Bytes> message = take_game_message(in); !message) {
      ADD_FAILURE() << message.error().message;
    }
  }

  void keep(const Frame& frame) {
    Writer out;
    write_frame(out, nullptr, frame, {baselines_, kClients});
    Reader in(out.view().subspan(1));
    const Frame again = read_frame(in, {}, baselines_);
    EXPECT_TRUE(again.player == frame.player && again.entities == frame.entities);
    EXPECT_TRUE(frame.player.fov >= 1 && frame.player.fov <= 179);
    frames[frame.number] = frame;
  }

  Baselines baselines_;
};

TEST(Demos, RealEnginesBytesAreReadToTheEnd) {
  const auto folder = testing::material("data/baseq2/demos");
  if (!folder) GTEST_SKIP() << "no recorded demos beside the checkout";
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    SCOPED_TRACE(entry.path().string());
    const std::string file = testing::read_file(entry.path());
    Playback playback;
    for (Reader in(as_bytes(file)); !in.at_end();) {
      const auto size = in.get<std::int32_t>();
      if (size < 0) break;
      ASSERT_NO_FATAL_FAILURE(playback.read_block(Reader(in.bytes(size))));
    }
    EXPECT_GT(playback.frames.size(), 10U);
  }
}

}  // namespace
}  // namespace bulkhead
