// What is done once for all clients gives each the bytes that doing it for that one alone would.
#include "host/server/clients/frame_encoder.h"

#include <gtest/gtest.h>

#include <map>

#include "tests/crowd/crowd.h"

namespace bulkhead::testing {
namespace {

constexpr int kPlayers = 6;

bool is_in_plain_sight(const Level& level, const Sight& sight, const Snapshot::Entity& entity) {
  Vec3 eye;
  for (int i = 0; i < 3; i++) eye[i] = sight.player.origin[i] * 0.125f;
  const bool beam = (entity.state.renderfx & kRenderBeam) != 0;
  Bytes visible;
  level.map().pvs_around(eye, visible);
  const ByteView row = beam ? level.map().phs(level.map().locate(eye).cluster) : ByteView(visible);
  const Placement& place = entity.placement;
  bool found = place.num_clusters < 0 && level.map().any_cluster_under(place.headnode, row);
  for (int i = 0; i < place.num_clusters; i++) found = found || has_cluster(row, place.clusternums[i]);
  const Shorts3& at = entity.state.origin;
  return found &&
         (beam || entity.state.models[0] != 0 || length(Vec3(at[0], at[1], at[2]) * 0.125f - eye) <= 400) &&
         (has_cluster(sight.area_bits, place.areanum) ||
          (place.areanum2 != 0 && has_cluster(sight.area_bits, place.areanum2)));
}

Frame plain_frame(const Level& level, const Sight& sight) {
  Frame frame{sight, {}};
  for (const Snapshot::Entity& entity : level.snapshot.entities) {
    const auto id = static_cast<EntityId>(entity.state.number);
    if (id != sight.own && !is_in_plain_sight(level, sight, entity)) continue;
    WireEntity& shown = frame.entities.emplace_back(entity.state);
    if (entity.owner == sight.own) shown.solid = 0;
    if (id != sight.own && id == sight.viewed) shown.models[0] = 0;
  }
  return frame;
}

// Entities come and go, change hands, and get places that only a mod could make up.
void meddle(Chance& chance, Snapshot& snapshot) {
  std::erase_if(snapshot.entities, [&](const auto&) { return chance.one_in(30); });
  for (Snapshot::Entity& entity : snapshot.entities) {
    if (chance.one_in(20)) entity.owner = static_cast<EntityId>(chance.below(kPlayers + 1));
    if (chance.one_in(20)) entity.state.models[0] = 0;
    if (chance.one_in(20)) entity.state.renderfx = kRenderBeam;
    if (chance.one_in(10)) entity.placement = chance.altered(entity.placement, 8);
    entity.placement.num_clusters = std::clamp(entity.placement.num_clusters, -1, kMaxEntityClusters);
  }
  for (Snapshot::Player& player : snapshot.players) {
    if (chance.one_in(4)) player.viewed = static_cast<EntityId>(1 + chance.below(kPlayers));
  }
}

class FrameEncoderTest : public ::testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Entities, FrameEncoderTest, ::testing::Values(30, 300, 1000));

TEST_P(FrameEncoderTest, WritesWhatEachClientAloneWouldBeSent) {
  Chance chance(7);
  Crowd crowd(kPlayers, GetParam());
  Level& level = crowd.level;
  View view;
  FrameEncoder encoder;
  std::array<FrameHistory, kPlayers> histories;
  std::array<std::map<int, Frame>, kPlayers> plain_histories;
  int deltas = 0;
  for (int round = 0; round < 60; round++) {
    crowd.advance();
    meddle(chance, level.snapshot);
    view.survey(level);
    encoder.begin_frame(level);
    for (int slot = 0; slot < kPlayers; slot++) {
      if (!chance.one_in(slot + 1) || slot == 0)
        histories[slot].acknowledge(level.frame - 1 - chance.below(3 * slot + 1), {});
      const Sight* base = histories[slot].base_for(level.frame);
      Sight& sight = histories[slot].add(level.frame, {});
      view.look(static_cast<ClientSlot>(slot), sight);
      Frame& frame = plain_histories[slot][level.frame] = plain_frame(level, sight);

      const Dialect dialect = Dialect::newest(34 + slot % 3);
      const std::size_t room = dialect.largest_message() - chance.below(320);
      Writer expected, written;
      write_frame_within(room, [&](const WireEntity& entity) { return view.remoteness(entity.number); },
                         expected, base != nullptr ? &plain_histories[slot].at(base->number) : nullptr, frame,
                         {level.baselines, kPlayers, dialect});
      encoder.write(written, room, base, sight, view, dialect);
      ASSERT_EQ(written.copy(), expected.copy()) << "frame " << level.frame << ", slot " << slot;
      ASSERT_LE(written.size(), room);
      deltas += base != nullptr && !frame.entities.empty() ? 1 : 0;
    }
  }
  EXPECT_GT(deltas, 200);
}

}  // namespace
}  // namespace bulkhead::testing
