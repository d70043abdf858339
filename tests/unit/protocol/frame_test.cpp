#include "shared/protocol/frame.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "shared/protocol/game_messages.h"
#include "shared/protocol/server_messages.h"
#include "tests/support/chance.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

using testing::Chance;

constexpr int kClients = 8;

// The oldest and the newest of each.
const Dialect kDialects[] = {
    {}, *Dialect::agree(35, {}), Dialect::newest(35), *Dialect::agree(36, {}), Dialect::newest(36)};

const Dialect& dialect_for(int round) { return kDialects[round % std::size(kDialects)]; }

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
  frame.viewed_slot = static_cast<std::int16_t>(chance.one_in(4) ? chance.below(256) : base.viewed_slot);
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
    const EntityCoding coding = dialect_for(round).entity_coding();
    write_entity_delta(out, from, to, DeltaKind::kNew, coding);
    Reader in(out.view());
    const EntityHeader header = read_entity_header(in);
    ASSERT_TRUE(read_entity_delta(in, header, from, coding) == to && in.ok() && in.at_end()) << round;
  }
}

TEST(EntityDelta, InProtocol36IsLeanerAndHasWideSolids) {
  const WireEntity beam{.renderfx = kRenderBeam, .number = 9, .old_origin = {1, 2, 3}};
  const WireEntity player{.effects = 0x8000, .number = 1, .solid = 8290};  // -16 -16 -24 to 16 16 32.
  Writer out;
  write_entity_delta(out, beam, beam, DeltaKind::kOrdinary, EntityCoding::kLean);
  write_entity_delta(out, {}, player, DeltaKind::kNew, EntityCoding::kLean);
  EXPECT_EQ(out.copy(), (Bytes{0x80, 0x80, 0x88, 0x08, 1, 0, 0x80, 16, 24, 32, 0x80}));

  const Bytes finely_turned{0x84, 0x20, 7, 0xff, 0x40};
  Reader in(finely_turned);
  EXPECT_EQ(read_entity_delta(in, read_entity_header(in), {}, EntityCoding::kLean).angles[1], 0x40);
  EXPECT_TRUE(in.ok() && in.at_end());
}

TEST(PlayerDelta, AnyStateSurvivesTheTrip) {
  Chance chance(2);
  for (int round = 0; round < 2000; round++) {
    const auto state = chance.any<PlayerState>();
    const WirePlayer from = pack_player(state), to = pack_player(chance.altered(state, chance.below(40)));
    Writer out;
    const Dialect& dialect = dialect_for(round);
    const PlayerChanges changes = PlayerChanges::between(from, to, dialect);
    write_player_delta(out, changes, to, dialect);
    Reader in(out.view());
    ASSERT_TRUE(read_player_delta(in, from, changes.extra(), dialect) == to && in.ok() && in.at_end())
        << round;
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

TEST(ShortFrame, HasTheBytesThatClientsExpect) {
  const Frame base{{.number = 0x100, .player = {}}, {}};
  Frame frame{{.number = 0x103, .withheld = 2, .player = {}, .viewed_slot = 5}, {}};
  frame.player.origin[2] = 8;
  const auto baselines = std::make_unique<Baselines>();
  Writer out;
  write_frame(out, &base, frame, {*baselines, kClients, Dialect::newest(36)});
  EXPECT_EQ(out.copy(), (Bytes{20 | 0x80, 3, 1, 0, 3 << 3, 0x81, 0, 0, 0, 8, 0, 5, 0, 0, 0}));
}

class FrameTest : public ::testing::TestWithParam<int> {
 protected:
  FrameTest() {
    for (int i = 0; i < kMaxEdicts; i++) baselines[i].number = i;
    for (WireEntity& baseline : baselines) baseline = altered(chance, baseline);
  }

  // Decodes as a client does, from its own copy of the base, and compares that with what was meant.
  void expect_shown(ByteView bytes, const Frame& meant) {
    Reader in(bytes);
    ASSERT_TRUE(starts_frame(bytes.front(), dialect));
    seen = read_frame(
        in, [&](int number) { return number == seen.number ? &seen : nullptr; }, baselines, dialect);
    ASSERT_TRUE(in.ok() && in.at_end());
    ASSERT_TRUE(seen.number == meant.number &&
                seen.withheld ==
                    std::min<int>(meant.withheld, dialect.is_original() ? 255 : dialect.most_withheld()) &&
                seen.viewed_slot == (dialect.is_q2pro() ? meant.viewed_slot : 0) &&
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
  const Dialect& dialect = dialect_for(GetParam());
  FrameContext context{baselines, kClients, dialect};
  Frame seen;
};
INSTANTIATE_TEST_SUITE_P(Dialects, FrameTest, ::testing::Range<int>(0, std::size(kDialects)));

TEST_P(FrameTest, AClientFollowsAChainOfDeltas) {
  Frame base;
  for (int round = 0; round < 500; round++) {
    const Frame frame = after(chance, base, baselines, chance.below(20));
    Writer out;
    write_frame(out, round % 50 == 0 ? nullptr : &base, frame, context);
    ASSERT_NO_FATAL_FAILURE(expect_shown(out.view(), frame));
    base = frame;
  }
}

TEST_P(FrameTest, ACrowdedFrameFitsAndSaysWhatItShows) {
  const auto remoteness = [](const WireEntity& entity) { return static_cast<float>(entity.origin[0]); };
  Frame base;
  for (int round = 0; round < 300; round++) {
    Frame frame = after(chance, base, baselines, chance.below(chance.one_in(3) ? 600 : 40));
    const std::size_t room = std::max<std::size_t>(700, 200 + 4 * base.entities.size()) +
                             chance.below(chance.one_in(3) ? 9000 : 700);
    Writer out;
    out.word(0);
    write_frame_within(room, remoteness, out, round % 50 == 0 ? nullptr : &base, frame, context);
    ASSERT_LE(out.size() - 2, room);
    ASSERT_LE(frame.entities.size(), dialect.most_entities());
    ASSERT_NO_FATAL_FAILURE(expect_shown(out.view().subspan(2), frame));
    base = frame;
  }
}

TEST_P(FrameTest, TheMostRemoteEntitiesGoFirst) {
  Frame frame;
  frame.entities.assign(baselines.begin() + 1, baselines.begin() + 301);
  Writer out;
  write_frame_within(
      500, [](const WireEntity& entity) { return -1.0f * entity.number; }, out, nullptr, frame, context);
  EXPECT_GT(out.size(), 450U);
  EXPECT_EQ(frame.entities.front().number + frame.entities.size(), 301U);
}

TEST_P(FrameTest, ADamagedFrameIsRejectedOrStillInOrder) {
  const Frame base = after(chance, {}, baselines, 30);
  Writer out;
  write_frame(out, &base, after(chance, base, baselines, 10), context);
  for (int round = 0; round < 2000; round++) {
    Bytes bytes = out.copy();
    bytes[chance.below(bytes.size())] = chance.below(256);
    Reader in(bytes);
    const Frame frame = read_frame(
        in, [&](int number) { return number == 1 ? &base : nullptr; }, baselines, dialect);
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
      ASSERT_EQ(in.get<std::int32_t>(), Dialect::kOriginal);
      in.bytes(5);
      in.string();
      in.word();
      in.string();
    } else if (op == ServerOp::kBaseline) {
      in.byte();
      const EntityHeader header = read_entity_header(in);
      baselines_[header.number] = read_entity_delta(in, header, {});
    } else if (op == ServerOp::kFrame) {
      keep(read_frame(
          in, [&](int n) { return frames.contains(n) ? &frames[n] : nullptr; }, baselines_));
    } else if (const Result<Bytes> message = take_game_message(in); !message) {
      ADD_FAILURE() << message.error().message;
    }
  }

  void keep(const Frame& frame) {
    Writer out;
    write_frame(out, nullptr, frame, {baselines_, kClients});
    Reader in(out.view());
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
