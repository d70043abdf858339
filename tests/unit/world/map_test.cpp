#include "shared/world/map.h"

#include <climits>
#include <filesystem>

#include "fixtures.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {
namespace {

using bsp::Lump;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Node = bsp::Node<bsp::Ibsp>;

std::string complaint(const MapEditor& editor) {
  const auto map = Map::load(editor.file());
  return map ? "" : map.error().message;
}

Bytes copy(ByteView row) { return {row.begin(), row.end()}; }

// Nodes that each have leaf 1 behind them and the next node in front.
MapEditor with_chain(int length) {
  std::vector<Node> nodes(length);
  for (int i = 0; i < length; ++i) nodes[i].children = {i + 1 < length ? i + 1 : -2, -2};
  MapEditor editor;
  editor.replace(Lump::kNodes, nodes);
  editor.at<bsp::Model>(Lump::kModels, 1).headnode = 0;
  return editor;
}

// Every cluster has the same packed row.
MapEditor with_visibility(std::uint32_t clusters, const Bytes& packed) {
  std::vector<std::uint32_t> table(1 + 2 * clusters, 4 + 8 * clusters);
  table[0] = clusters;
  MapEditor editor;
  editor.replace(Lump::kVisibility, table);
  for (const std::uint8_t byte : packed) editor[Lump::kVisibility].push_back(byte);
  return editor;
}

TEST(Map, DescribesItsModelsAndPlaces) {
  const auto map = load();
  ASSERT_EQ(map->model_count(), 2);
  EXPECT_EQ(map->model(1).mins, Vec3(-17, -49, -1));
  EXPECT_EQ(map->model(1).maxs, Vec3(17, 49, 129));
  EXPECT_EQ(map->locate(kRock).cluster, -1);
  EXPECT_EQ(map->locate(kRock).area, 0);
  EXPECT_EQ(map->locate(kWest).area + map->locate(kEast).area, 1 + 2);
}

TEST(Map, RefusesNodesThatAreNotATree) {
  MapEditor editor = with_chain(4);
  editor.at<Node>(Lump::kNodes, 3).children[0] = 0;
  EXPECT_THAT(complaint(editor), HasSubstr("cycle"));

  editor = with_chain(4);
  editor.at<Node>(Lump::kNodes, 1).children = {2, 2};  // Repeated, this would double a walk at every level.
  EXPECT_THAT(complaint(editor), HasSubstr("node 2 is a child twice"));
}

TEST(Map, LimitsTheDepthOfATree) {
  EXPECT_THAT(complaint(with_chain(kMaxTreeDepth + 1)), HasSubstr("deeper than the limit"));
  Level deepest(load(with_chain(kMaxTreeDepth)));
  EXPECT_LE(deepest.world.trace(kWest, {-9000, -9000, -9000}, {9000, 9000, 9000}, kEast, nullptr, kMaskAll)
                .fraction,
            1);
}

TEST(Map, LimitsTheWorkOfOneTrace) {
  MapEditor editor = with_chain(1000);
  editor[Lump::kLeafBrushes].assign(2 * 60000, 0);
  auto& leaf = editor.at<bsp::Leaf<bsp::Ibsp>>(Lump::kLeaves, 1);
  leaf.first_brush = 0;
  leaf.brush_count = 60000;
  EXPECT_THAT(complaint(editor), HasSubstr("brushes and sides, but the limit is"));
}

TEST(Map, LoadsAModelRootedAtALeaf) {
  MapEditor editor;
  editor.at<bsp::Model>(Lump::kModels, 1).headnode = -1;
  Level level(load(editor));
  level.spawn_door(1);
  EXPECT_EQ(level.world.point_contents({12, 0, 64}), kContentsSolid);
}

TEST(Visibility, IsTotalWhenTheMapHasNone) {
  MapEditor editor;
  editor[Lump::kVisibility].clear();
  const auto map = load(editor);
  ASSERT_EQ(map->cluster_count(), load()->cluster_count());
  EXPECT_THAT(copy(map->pvs(0)), Each(0xff));
  EXPECT_THAT(copy(map->phs(map->cluster_count() - 1)), Each(0xff));
}

TEST(Visibility, IsEmptyForAClusterThatDoesNotExist) {
  const auto map = load();
  for (const int cluster : {-1, INT_MIN, INT_MAX, map->cluster_count()}) {
    EXPECT_EQ(copy(map->pvs(cluster)), Bytes(map->row_bytes(), 0));
  }
  for (const int cluster : {-1, INT_MIN, INT_MAX, 8}) EXPECT_FALSE(has_cluster(Bytes{0xff}, cluster));
}

TEST(Visibility, UnpacksRowsThatOvershootOrFallShort) {
  EXPECT_THAT(copy(load(with_visibility(32, {5, 0, 2, 9}))->pvs(3)), ElementsAre(5, 0, 0, 9));
  EXPECT_THAT(copy(load(with_visibility(32, {5, 0, 200}))->pvs(3)), ElementsAre(5, 0, 0, 0));
  EXPECT_THAT(copy(load(with_visibility(32, {5, 0}))->pvs(3)), ElementsAre(5, 0xff, 0xff, 0xff));
}

TEST(Visibility, UnpacksALargeTableRowByRow) {
  constexpr std::uint32_t kClusters = 8000;
  static_assert(kClusters * kClusters / 8 > ClusterRows::kMaxUnpackedBytes);
  MapEditor editor = with_visibility(kClusters, {1, 2, 0, 255, 0, 255, 0, 255, 0, 255});
  ++editor.at<std::uint32_t>(Lump::kVisibility, 1 + 2 * 7);  // Cluster 7's PVS starts a byte later.
  const auto map = load(editor);
  const ByteView heard = map->phs(7);
  EXPECT_EQ(map->pvs(6)[0], 1);
  EXPECT_EQ(map->pvs(7)[0], 2);
  EXPECT_EQ(map->pvs(7).back(), 0);
  EXPECT_EQ(heard[0], 1);
}

TEST(Visibility, AroundAnEyeCoversEveryPointNearIt) {
  const auto map = load();
  Dice dice(1);
  Bytes row;
  for (int round = 0; round < 2000; ++round) {
    const Vec3 eye = dice.in(*map);
    map->pvs_around(eye, row);
    const ByteView nearby = map->pvs(map->locate(eye + dice.within(7.9f)).cluster);
    for (std::size_t i = 0; i < nearby.size(); ++i) ASSERT_EQ(nearby[i] & ~row.at(i), 0);
  }
  map->pvs_around(kRock, row);
  EXPECT_THAT(row, Each(0));
}

bool search_for_cluster(const Geometry& geometry, NodeRef ref, ByteView row) {
  if (is_leaf(ref)) return has_cluster(row, geometry.leaf(ref).cluster);
  const auto& children = geometry.nodes[ref].children;
  return search_for_cluster(geometry, children[0], row) || search_for_cluster(geometry, children[1], row);
}

void expect_clusters_under_nodes(const Map& map) {
  Dice dice(2);
  const Geometry& geometry = map.geometry();
  for (int round = 0; round < 1000; ++round) {
    Bytes row(map.row_bytes());
    const int cluster = dice.below(map.cluster_count());
    row[cluster / 8] = 1 << cluster % 8;
    const NodeRef ref =
        round % 8 == 0 ? -1 - dice.below(geometry.leaves.size()) : dice.below(geometry.nodes.size());
    ASSERT_EQ(map.any_cluster_under(ref, row), search_for_cluster(geometry, ref, row)) << "under " << ref;
  }
}

TEST(Visibility, FindsClustersUnderAnyNumber) {
  const auto map = load();
  expect_clusters_under_nodes(*map);
  for (const int headnode : {INT_MIN, -9000, 9000, INT_MAX})
    EXPECT_FALSE(map->any_cluster_under(headnode, map->pvs(0)));
  EXPECT_FALSE(map->any_cluster_under(0, {}));
}

TEST(Map, LoadsEveryRealMap) {
  const auto maps = material("data/baseq2/maps");
  if (!maps) GTEST_SKIP() << "no real maps";
  for (const auto& entry : std::filesystem::directory_iterator(*maps)) {
    SCOPED_TRACE(entry.path());
    const auto map = Map::load(as_bytes(read_file(entry.path())));
    ASSERT_TRUE(map) << map.error().message;
    EXPECT_THAT(std::string((*map)->entities()), HasSubstr("worldspawn"));
    expect_clusters_under_nodes(**map);
  }
}

TEST(AreaPortals, JoinAreasWhileOpen) {
  const auto map = load();
  AreaPortals portals(*map);
  std::array<std::uint8_t, 32> bits{};
  EXPECT_FALSE(portals.connected(1, 2));
  EXPECT_EQ(portals.write_area_bits(2, bits), 1);
  EXPECT_EQ(bits[0], 0b100);

  EXPECT_TRUE(portals.set(1, true) && portals.set(1, true));
  EXPECT_TRUE(portals.is_open(1) && portals.connected(1, 2) && portals.connected(2, 1));
  portals.write_area_bits(2, bits);
  EXPECT_EQ(bits[0], 0b110);

  portals.set(1, false);
  EXPECT_FALSE(portals.connected(1, 2));
}

TEST(AreaPortals, JoinThroughAChainInAnyOrder) {
  MapEditor editor;
  editor.replace<bsp::Area>(Lump::kAreas, {{0, 0}, {1, 0}, {1, 1}, {1, 2}, {0, 0}});
  editor.replace<bsp::AreaPortal>(Lump::kAreaPortals, {{1, 4}, {2, 3}, {3, 4}});
  const auto map = load(editor);
  AreaPortals portals(*map);
  portals.set(1, true);
  portals.set(2, true);
  EXPECT_FALSE(portals.connected(1, 2));
  portals.set(3, true);
  EXPECT_TRUE(portals.connected(1, 2));
  EXPECT_FALSE(portals.connected(0, 2));
}

TEST(AreaPortals, TakeAnyNumber) {
  const auto map = load();
  AreaPortals portals(*map);
  std::array<std::uint8_t, 32> bits{};
  EXPECT_TRUE(portals.connected(0, 0));
  for (const int number : {INT_MIN, -1, 300, INT_MAX}) {
    EXPECT_FALSE(portals.set(number, true) || portals.is_open(number) || portals.connected(number, number));
    portals.write_area_bits(number, bits);
    EXPECT_EQ(bits[0], 0b111);
  }
}

void damage(MapEditor& editor, Dice& dice) {
  constexpr std::array<std::uint32_t, 9> kWords = {0,          1,          3,          0xffff,    0x7f7fffff,
                                                   0x7fc00000, 0x80000000, 0xfffffffe, 0xffffffff};
  Bytes& lump = editor[static_cast<Lump>(dice.below(bsp::kLumpCount))];
  if (lump.size() < 4) return;
  const int how = dice.below(10);
  if (how == 0) {
    lump.resize(dice.below(lump.size()));
  } else if (how < 5) {
    lump[dice.below(lump.size())] ^= 1 << dice.below(8);
  } else {
    std::memcpy(&lump[4 * dice.below(lump.size() / 4)], &kWords[dice.below(kWords.size())], 4);
  }
}

void ask_everything(Level& level, Dice& dice) {
  const Map& map = *level.map;
  if (map.model_count() > 1) level.spawn_door(1);
  Bytes row;
  std::array<std::uint8_t, 32> bits{};
  for (int round = 0; round < 10; ++round) {
    const Vec3 from = dice.in({-520, -260, -8}, {520, 260, 200});
    const Vec3 to = round == 0 ? from : dice.within(400);
    const Trace trace = level.world.trace(from, kPlayer.mins, kPlayer.maxs, to, nullptr, kMaskAll);
    ASSERT_TRUE(trace.fraction >= 0 && trace.fraction <= 1);
    ASSERT_LT(std::strlen(trace.surface->name), sizeof(trace.surface->name));
    ASSERT_LT(level.spawn(2, from).placement.areanum, map.area_count());
    level.world.point_contents(to);
    level.world.portals().set(round, true);
    level.world.portals().write_area_bits(map.locate(from).area, bits);
    level.world.in_phs(from, to);
    map.pvs_around(from, row);
    map.any_cluster_under(round - 3, row);
  }
}

TEST(Map, IsRefusedOrSafeWhenDamaged) {
  Dice dice(3);
  const std::array originals = {MapEditor(), MapEditor(kTwoRooms, {.extended = true})};
  constexpr int kRounds = 4000;
  int loaded = 0;
  for (int round = 0; round < kRounds; ++round) {
    MapEditor editor = originals[round % 2];
    for (int hits = dice.below(6); hits >= 0; --hits) damage(editor, dice);
    Bytes file = editor.file();
    if (round % 5 == 0) file[dice.below(sizeof(bsp::Header))] ^= 1 << dice.below(8);

    auto map = Map::load(file);
    if (!map) continue;
    ++loaded;
    Level level(*std::move(map));
    ASSERT_NO_FATAL_FAILURE(ask_everything(level, dice)) << "round " << round;
  }
  EXPECT_GT(loaded, kRounds / 10);
  EXPECT_LT(loaded, kRounds * 9 / 10);
}

}  // namespace
}  // namespace bulkhead::testing
