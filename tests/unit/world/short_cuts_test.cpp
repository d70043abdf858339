// The world's short cuts change no result.
#include <bit>
#include <tuple>

#include "fixtures.h"
#include "plain_world.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {
namespace {

// All that the box covers while its origin goes from `start` to `end`.
Bounds swept(const Bounds& box, const Vec3& start, const Vec3& end) {
  const auto lower = [&](int axis) { return end[axis] > start[axis] ? start[axis] : end[axis]; };
  const auto upper = [&](int axis) { return end[axis] > start[axis] ? end[axis] : start[axis]; };
  return {Vec3{lower(0), lower(1), lower(2)} + box.mins, Vec3{upper(0), upper(1), upper(2)} + box.maxs};
}

class ShortCuts : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (*GetParam() == '\0') {
      level = std::make_unique<Level>();
    } else if (const auto path = material(std::string("data/baseq2/maps/") + GetParam() + ".bsp")) {
      level = std::make_unique<Level>(*Map::load(as_bytes(read_file(*path))));
    } else {
      GTEST_SKIP() << "the real maps are not at hand";
    }
  }

  // Often on the grid of the map's own planes, or against a wall, where ties are.
  Vec3 place() {
    Vec3 point = dice.in(*level->map);
    for (int tries = 0; tries < 20 && level->map->locate(point).cluster < 0; ++tries)
      point = dice.in(*level->map);
    const float grid = std::array{0.125f, 1.0f, 8.0f, 16.0f}[dice.below(4)];
    for (float& part : point.v) part = std::round(part / grid) * grid;
    return dice.below(3) != 0
               ? point
               : level->world.trace(point, kPlayer.mins, kPlayer.maxs, point + way(), nullptr, kMaskSolid)
                     .endpos;
  }

  Vec3 way() {
    Vec3 way = dice.within(std::array{0.0f, 0.25f, 2.0f, 30.0f, 300.0f, 8000.0f}[dice.below(6)]);
    for (float& part : way.v) part = std::array{part, part, std::round(part), 0.0f}[dice.below(4)];
    return way;
  }

  Bounds box() {
    const Bounds odd{dice.within(40), dice.within(40)};
    return std::array{Bounds{}, Bounds{}, kPlayer, kPlayer, Bounds{}.grown(4), odd}[dice.below(6)];
  }

  std::vector<Edict*> plain_search(const Bounds& reach) const {
    std::vector<Edict*> found;
    list_edicts({level->map->model(0).mins, level->map->model(0).maxs}, 4, reach, linked, found);
    return found;
  }

  void move_an_entity(const Vec3& near) {
    Edict* edict = &level->spawn(1 + dice.below(63), near + dice.within(60),
                                 dice.below(2) != 0 ? kPlayer : Bounds{}.grown(8));
    std::erase(linked, edict);
    linked.push_back(edict);
    if (dice.below(4) == 0) edict->s.origin = edict->s.origin + dice.within(30);  // And not linked again.
  }

  static auto outcome(float fraction, const Plane& plane, int contents, bool start_solid, bool all_solid,
                      const Edict* edict) {
    return std::tuple(std::bit_cast<std::uint32_t>(fraction), plane.normal, plane.dist, contents, start_solid,
                      all_solid, edict);
  }

  auto plain_trace(const Vec3& start, const Vec3& end, const Bounds& box, int mask) {
    Impact best = PlainSweep(level->map->hull(0), start, end, box, mask).impact;
    Plane plane = best.side != nullptr ? best.side->plane : Plane{};
    const Edict* hit = &(*level)[0];
    const bool meets_entities = best.fraction != 0 && (mask & kContentsMonster) != 0;
    for (const Edict* edict : plain_search(swept(box, start, end).grown(1))) {
      if (!meets_entities || best.all_solid) break;
      const Vec3 origin = edict->s.origin;
      Impact impact =
          PlainSweep(box_hull.around({edict->mins, edict->maxs}), start - origin, end - origin, box, mask)
              .impact;
      if (!impact.start_solid && impact.fraction >= best.fraction) continue;
      impact.start_solid |= best.start_solid;
      best = impact;
      plane = best.side != nullptr ? best.side->plane : Plane{};
      hit = edict;
    }
    return outcome(best.fraction, plane, best.contents, best.start_solid, best.all_solid, hit);
  }

  std::unique_ptr<Level> level;
  Dice dice{5};
  BoxHull box_hull;
  std::vector<Edict*> linked;
};

INSTANTIATE_TEST_SUITE_P(Maps, ShortCuts, ::testing::Values("", "lqdm6", "lq_e0m8", "q2_liquids"));

TEST_P(ShortCuts, LeaveTracesAsTheyAre) {
  int stopped_by_walls = 0, stopped_by_entities = 0;
  for (int round = 0; round < 20000; ++round) {
    const Vec3 start = place(), end = start + way();
    const Bounds size = box();
    const int mask = std::array{kMaskAll, kMaskPlayerSolid, kMaskShot, kMaskSolid, kMaskWater}[dice.below(5)];
    if (round % 2 == 0) move_an_entity(start);
    const Trace trace = level->world.trace(start, size.mins, size.maxs, end, nullptr, mask);
    ASSERT_EQ(outcome(trace.fraction, trace.plane, trace.contents, trace.startsolid != 0, trace.allsolid != 0,
                      trace.ent),
              plain_trace(start, end, size, mask))
        << "round " << round;
    if (trace.fraction < 1) ++(trace.ent == &(*level)[0] ? stopped_by_walls : stopped_by_entities);
  }
  EXPECT_GT(stopped_by_walls, 1000);
  EXPECT_GT(stopped_by_entities, 100);
}

TEST_P(ShortCuts, LeaveTracesOfBrokenNumbersAsTheyAre) {
  const auto spoilt = [&](Vec3 point) {
    const Vec3 wild = dice.wild();
    for (int axis = 0; axis < 3; ++axis) point[axis] = dice.below(4) == 0 ? wild[axis] : point[axis];
    return point;
  };
  for (int round = 0; round < 300; ++round) {
    const Vec3 start = spoilt(place()), end = spoilt(place());
    const Trace trace = level->world.trace(start, kPlayer.mins, kPlayer.maxs, end, nullptr, kMaskSolid);
    ASSERT_EQ(outcome(trace.fraction, trace.plane, trace.contents, trace.startsolid != 0, trace.allsolid != 0,
                      trace.ent),
              plain_trace(start, end, kPlayer, kMaskSolid))
        << ::testing::PrintToString(start) << " to " << ::testing::PrintToString(end);
  }
}

TEST_P(ShortCuts, LeaveARunOfTracesAsItIs) {
  for (int round = 0; round < 1000; ++round) {
    const Vec3 centre = place();
    for (int i = 0; i < 4; ++i) move_an_entity(centre);
    const World::Steady steady(level->world);
    for (int i = 0; i < 10; ++i) {
      if (dice.below(8) == 0) move_an_entity(centre);
      const Vec3 start = centre + dice.within(20), end = start + dice.within(30);
      const Trace trace = level->world.trace(start, kPlayer.mins, kPlayer.maxs, end, nullptr, kMaskAll);
      ASSERT_EQ(outcome(trace.fraction, trace.plane, trace.contents, trace.startsolid != 0,
                        trace.allsolid != 0, trace.ent),
                plain_trace(start, end, kPlayer, kMaskAll))
          << "round " << round;
    }
  }
}

TEST_P(ShortCuts, LeaveLeavesAsTheyAre) {
  const Hull whole = level->map->hull(0);
  Excerpts excerpts(whole);
  int served = 0;
  for (int round = 0; round < 20000; ++round) {
    const Vec3 point = round % 2 == 0 ? place() : dice.within(20000);  // Enough cubes to run out of room.
    const Bounds reach = box().moved(point);
    std::vector<const Geometry::Leaf*> expected;
    list_leaves(whole.geometry, whole.root, reach, expected);
    std::array<const Geometry::Leaf*, 1024> room{}, other_room{};
    const Hull excerpt = excerpts.around(Bounds4::of(reach));
    const Hull::Touched touched = excerpt.leaves_touching(Bounds4::of(reach), room);
    ASSERT_TRUE(std::ranges::equal(touched.leaves, expected)) << "round " << round;
    ASSERT_EQ(touched.first_split, whole.leaves_touching(Bounds4::of(reach), other_room).first_split);
    ASSERT_EQ(&excerpts.around(Bounds4::of(point, point)).leaf_at(point), &whole.leaf_at(point));
    served += excerpt.nodes != whole.nodes ? 1 : 0;
  }
  EXPECT_GT(served, 2000);
  EXPECT_LT(served, 18000);
}

TEST_P(ShortCuts, LeaveTheOrderOfEdictsAsItIs) {
  for (int round = 0; round < 3000; ++round) {
    move_an_entity(dice.in(*level->map));
    const Bounds reach = Bounds{}.grown(dice.between(0, 1500)).moved(dice.in(*level->map));
    std::vector<Edict*> found(64);
    found.resize(level->world.box_edicts(reach.mins, reach.maxs, found, AreaType::kSolid));
    ASSERT_EQ(found, plain_search(reach)) << "round " << round;
  }
}

}  // namespace
}  // namespace bulkhead::testing
