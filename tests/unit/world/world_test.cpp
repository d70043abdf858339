#include "shared/world/world.h"

#include <climits>
#include <cmath>
#include <set>

#include "fixtures.h"

namespace bulkhead::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAreArray;

constexpr float kGap = 1.0f / 32;

TEST(Trace, StopsJustShortOfAWall) {
  Level level;
  const Trace trace =
      level.world.trace(kWest, kPlayer.mins, kPlayer.maxs, {-128, 0, -64}, nullptr, kMaskSolid);
  EXPECT_EQ(trace.endpos, Vec3(-128, 0, 24 + kGap));
  EXPECT_EQ(trace.fraction, (40 - kGap) / 128);
  EXPECT_EQ(trace.plane.normal, Vec3(0, 0, 1));
  EXPECT_EQ(trace.contents, kContentsSolid);
  EXPECT_EQ(trace.ent, &level[0]);
  EXPECT_EQ(std::strlen(trace.surface->name), 15U);
}

TEST(Trace, ThatMissesHasABlankPlaneAndSurface) {
  Level level;
  const Trace trace = level.shoot(kWest, kEast);
  EXPECT_EQ(trace.fraction, 1);
  EXPECT_EQ(trace.endpos, kEast);
  EXPECT_EQ(trace.plane.normal, Vec3());
  EXPECT_STREQ(trace.surface->name, "");
  EXPECT_EQ(trace.ent, &level[0]);
}

TEST(Trace, KeepsWhatAModWritesToASurface) {
  Level level;
  level.shoot(kWest, {-128, 0, -64}).surface->flags = 77;
  EXPECT_EQ(level.shoot(kWest, {-128, 0, -9}).surface->flags, 77);
  for (const Surface& surface : level.map->surfaces()) EXPECT_NE(surface.flags, 77);
}

TEST(Trace, MayLeaveABrushThatItStartsIn) {
  Level level;
  const Vec3 pillar{-224, 160, 64};
  const Trace out = level.shoot(pillar, kWest);
  EXPECT_EQ(std::tuple(out.startsolid, out.allsolid, out.fraction), std::tuple(1, 0, 1));
  const Trace within = level.shoot(pillar, pillar + Vec3{1, 0, 0});
  EXPECT_EQ(std::tuple(within.startsolid, within.allsolid, within.fraction), std::tuple(1, 1, 1));
  const Trace still = level.shoot(pillar, pillar);
  EXPECT_EQ(std::tuple(still.startsolid, still.allsolid, still.fraction), std::tuple(1, 1, 0));
}

TEST(Trace, HitsOnlyWhatTheMaskNames) {
  Level level;
  const Vec3 above{-450, -200, 100};
  const Vec3 below{-450, -200, 10};
  EXPECT_EQ(level.shoot(above, below).fraction, 1);
  EXPECT_NEAR(level.shoot(above, below, nullptr, kMaskWater).endpos[2], 40 + kGap, 1e-4);

  Edict& body = level.spawn(1, {0, 0, 64});
  EXPECT_EQ(level.shoot(kWest, kEast, nullptr, kMaskSolid).fraction, 1);
  EXPECT_EQ(level.shoot(kWest, kEast, nullptr, kMaskPlayerSolid).endpos[0], -16 - kGap);
  body.svflags = kSvfDeadMonster;
  EXPECT_EQ(level.shoot(kWest, kEast, nullptr, kMaskPlayerSolid).fraction, 1);
  EXPECT_EQ(level.shoot(kWest, kEast, nullptr, kMaskShot).ent, &body);
}

TEST(Trace, SeesChangesMadeSinceLinking) {
  Level level;
  Edict& shooter = level.spawn(1, kWest);
  Edict& target = level.spawn(2, {0, 0, 64});
  const auto hit = [&] { return level.array().index_of(level.shoot(kWest, kEast, &shooter).ent); };
  EXPECT_EQ(hit(), 2);
  target.owner = &shooter;
  EXPECT_EQ(hit(), 0);
  target.owner = reinterpret_cast<Edict*>(1);
  EXPECT_EQ(hit(), 2);
  shooter.owner = &target;
  EXPECT_EQ(hit(), 0);
  shooter.owner = nullptr;
  target.maxs[2] = -8;
  EXPECT_EQ(hit(), 0);
  target.maxs[2] = 8;
  target.solid = Solid::kNot;
  EXPECT_EQ(hit(), 0);
}

TEST(Trace, ThatStartsInAnEntityReplacesAShorterOne) {
  Level level;
  const Edict& around = level.spawn(1, kWest);
  const Trace trace = level.shoot(kWest, {-128, 0, -64});
  EXPECT_EQ(std::tuple(trace.ent, trace.startsolid, trace.fraction), std::tuple(&around, 1, 1));
}

TEST(Trace, FollowsAModelThatMovesAndTurns) {
  Level level;
  Edict& door = level.spawn_door(1, {256, 0, 0});
  EXPECT_EQ(level.shoot(kEast, {384, 0, 64}).endpos[0], 256 - 16 - kGap);
  EXPECT_EQ(level.world.point_contents({290, 0, 64}), 0);

  door.s.angles = {0, 90, 0};
  level.world.link(door);
  const Trace trace = level.shoot(kEast, {384, 0, 64});
  EXPECT_NEAR(trace.endpos[0], 256 - 48 - kGap, 1e-3);
  EXPECT_NEAR(trace.plane.normal[0], -1, 1e-6);
  EXPECT_EQ(level.world.point_contents({290, 0, 64}), kContentsSolid);
  EXPECT_EQ(door.absmax, Vec3(256 + 130, 130, 130));
}

TEST(Trace, PassesAnEntityWithABadModelAndWarnsOnce) {
  Level level;
  Edict& door = level.spawn_door(7);
  for (const int index : {3, 0, INT_MIN, INT_MAX}) {
    door.s.modelindex[0] = index;
    EXPECT_EQ(level.shoot(kWest, kEast).fraction, 1);
    EXPECT_EQ(level.world.point_contents({12, 0, 64}), 0);
  }
  EXPECT_THAT(level.warnings, ElementsAre(HasSubstr("entity 7 is SOLID_BSP with model index 3")));
}

TEST(Trace, NeverEndsInsideWhatItDidNotStartIn) {
  Level level;
  level.spawn_door(1);
  level.spawn(2, kEast);
  Dice dice(4);
  int stopped = 0;
  for (int round = 0; round < 10000; ++round) {
    const auto trace = [&](const Vec3& from, const Vec3& to) {
      return level.world.trace(from, kPlayer.mins, kPlayer.maxs, to, nullptr, kMaskPlayerSolid);
    };
    const Vec3 start = dice.in(*level.map);
    const Vec3 end = start + dice.within(300);
    if (trace(start, start).allsolid != 0 || level.map->locate(start).cluster < 0) continue;
    const Trace move = trace(start, end);
    stopped += move.fraction < 1 ? 1 : 0;
    ASSERT_EQ(trace(move.endpos, move.endpos).allsolid, 0) << "round " << round;
  }
  EXPECT_GT(stopped, 500);
}

TEST(Contents, OfABoxIncludeItsMinsButNotItsMaxs) {
  Level level;
  level.spawn(1, kWest);
  EXPECT_EQ(level.world.point_contents(kWest + kPlayer.mins), kContentsMonster);
  EXPECT_EQ(level.world.point_contents(kWest + Vec3{16, 0, 0}), 0);
  EXPECT_EQ(level.world.point_contents({-450, -200, 10}) & kMaskWater, kContentsWater);
}

TEST(Sight, NeedsTheAreasToBeConnected) {
  Level level;
  EXPECT_FALSE(level.world.in_pvs(kWest, kEast) || level.world.in_phs(kWest, kEast));
  level.world.portals().set(1, true);
  EXPECT_TRUE(level.world.in_pvs(kWest, kEast) && level.world.in_phs(kWest, kEast));
  EXPECT_FALSE(level.world.in_pvs(kWest, kRock) || level.world.in_pvs(kRock, kWest));
}

TEST(Link, FillsInTheEdict) {
  Level level;
  Edict& player = level.spawn(1, kWest);
  EXPECT_EQ(player.size, Vec3(32, 32, 56));
  EXPECT_EQ(player.absmin, Vec3(-145, -17, 39));
  EXPECT_EQ(player.absmax, Vec3(-111, 17, 97));
  EXPECT_EQ(player.s.solid, 2 | 3 << 5 | 8 << 10);
  EXPECT_EQ(player.placement.areanum, level.map->locate(kWest).area);
  EXPECT_EQ(player.placement.areanum2, 0);
  EXPECT_THAT(std::vector(player.placement.clusternums.begin(),
                          player.placement.clusternums.begin() + player.placement.num_clusters),
              ::testing::Contains(level.map->locate(kWest).cluster));

  level.spawn(1, kEast);
  EXPECT_EQ(player.linkcount, 2);
  EXPECT_EQ(player.s.old_origin, kWest);

  const Edict& door = level.spawn_door(2);
  EXPECT_EQ(door.s.solid, 31);
  EXPECT_EQ(door.placement.areanum + door.placement.areanum2, 1 + 2);
}

TEST(Link, NamesANodeForAnEntityInTooManyClusters) {
  std::string cells;
  for (int x = 0; x < 20 * 128; x += 128) cells += fmt::format("room {} 0 0 {} 64 64\n", x, x + 64);
  Level level(load(MapEditor(cells)));
  const Placement& placement = level.spawn(1, {}, {{}, {2560, 64, 64}}).placement;
  EXPECT_EQ(placement.num_clusters, -1);
  EXPECT_TRUE(level.map->any_cluster_under(placement.headnode, level.map->pvs(19)));
}

TEST(Link, MarksExactlyTheEdictsThatAreListed) {
  Level level;
  const auto marks = [](const Edict& e) {
    return (e.area_prev != nullptr ? 1 : 0) + (e.area_next != nullptr ? 1 : 0);
  };
  EXPECT_EQ(marks(level.spawn(0, kWest)), 0);
  EXPECT_EQ(marks(level.spawn(1, kWest)), 2);
  EXPECT_EQ(marks(level.spawn(1, kWest, kPlayer, Solid::kNot)), 0);
  Edict& edict = level.spawn(2, kWest);
  edict.inuse = 0;
  level.world.link(edict);
  EXPECT_EQ(marks(edict), 0);
  EXPECT_THAT(level.find(), IsEmpty());
}

TEST(Link, StartsAfreshWhenTheArrayMoves) {
  Level level;
  level.spawn(1, kWest);
  level.spawn(40, kWest);
  EdictArray shorter = level.array();
  shorter.capacity = 10;
  level.world.set_edicts(shorter);
  EXPECT_THAT(level.find(), ElementsAre(1));

  level.storage = std::vector(level.storage);
  level.world.set_edicts(level.array());
  EXPECT_THAT(level.find(), IsEmpty());
  EXPECT_EQ(level[1].area_prev, nullptr);
  level.world.link(level[40]);
  EXPECT_THAT(level.find(), ElementsAre(40));
}

TEST(BoxEdicts, ComeByCellAndThenByTimeOfLinking) {
  Level level;
  level.spawn(1, kWest);
  level.spawn(2, kEast);
  level.spawn(3, kEast);
  level.spawn(4, {0, 0, 64});
  level.spawn(5, kEast, kPlayer, Solid::kTrigger);
  EXPECT_THAT(level.find(), ElementsAre(4, 2, 3, 1));
  level.world.link(level[2]);
  EXPECT_THAT(level.find(), ElementsAre(4, 3, 2, 1));
  EXPECT_THAT(level.find({level[5].absmax, level[5].absmax}, AreaType::kTriggers), ElementsAre(5));

  std::array<Edict*, 2> two{};
  EXPECT_EQ(level.world.box_edicts(kWest, kEast, two, AreaType::kSolid), 2);
  EXPECT_EQ(level.world.box_edicts(kWest, kEast, {}, AreaType::kSolid), 0);
}

TEST(BoxEdicts, MatchAPlainSearchWhileEdictsAreWipedAndCopied) {
  Level level;
  Dice dice(6);
  std::set<int> linked;
  for (int round = 0; round < 5000; ++round) {
    const int number = 1 + dice.below(40);
    const int action = dice.below(8);
    linked.erase(number);
    if (action == 0) {
      level.world.unlink(level[number]);
    } else if (action == 1) {
      level[number] = {};
    } else {
      if (action == 2) level[number] = level[1 + dice.below(40)];
      level.spawn(number, dice.in(*level.map));
      linked.insert(number);
    }
    const Bounds box = Bounds{}.grown(dice.between(0, 300)).moved(dice.in(*level.map));
    std::vector<int> expected;
    for (const int other : linked) {
      if (box.touches(level[other].absmin, level[other].absmax)) expected.push_back(other);
    }
    ASSERT_THAT(level.find(box), UnorderedElementsAreArray(expected)) << "round " << round;
  }
}

TEST(World, SurvivesAnyNumberFromAMod) {
  Level level;
  Dice dice(7);
  Bytes row;
  for (int round = 0; round < 3000; ++round) {
    const int number = 1 + dice.below(8);
    level[number].s.angles = dice.wild();
    level[number].s.modelindex[0] = dice.below(4);
    level[number].linkcount = INT_MAX;
    const Edict& edict =
        level.spawn(number, dice.wild(), {dice.wild(), dice.wild()}, static_cast<Solid>(dice.below(6)));
    ASSERT_LE(edict.placement.num_clusters, kMaxEntityClusters);

    const Vec3 start = dice.wild();
    const Vec3 end = dice.wild();
    const Bounds box = round % 2 == 0 ? Bounds{dice.wild(), dice.wild()} : Bounds{};
    const Trace trace = level.world.trace(start, box.mins, box.maxs, end, nullptr, kMaskAll);
    ASSERT_TRUE(trace.fraction >= 0 && trace.fraction <= 1 && trace.surface != nullptr);
    level.find({start, end});
    level.world.point_contents(start);
    level.world.in_pvs(start, end);
    level.map->pvs_around(end, row);
  }
}

}  // namespace
}  // namespace bulkhead::testing
