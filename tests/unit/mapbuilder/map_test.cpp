// Built maps, as the engine finds them.
#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <string>

#include "mods/arena/mapbuilder/build_map.h"
#include "mods/arena/mapbuilder/csg.h"
#include "shared/abi/contents.h"
#include "shared/world/world.h"

namespace bulkhead {
namespace {

constexpr std::string_view kTwoRooms = R"(
  room   -512 -256 0   -64 256 192  skin=brick bottom=tiles
  room     64 -256 0   512 256 192
  room    -64  -48 0    64  48 128
  portal   -8  -48 0     8  48 128
  entity func_door {
    box   -16  -48 0    16  48 128
  }
  box     256  128 0   512 256  64  rise=+x
  box     256 -256 0   384 -128 64  rise=-y steps=4
  water  -512 -256 0  -384 256  40
  ladder  504  -16 0   512  16 192
)";

class Level {
 public:
  explicit Level(std::string_view source, MapOptions options = {})
      : map(*Map::load(*build_map(source, options))), world(*map, [](std::string_view) {}) {
    world.set_edicts({&world_edict_, sizeof(Edict), 1});
  }

  Trace sweep(const Vec3& from, const Vec3& to, float radius = 0, int mask = kMaskSolid) {
    const Bounds box = Bounds{}.grown(radius);
    return world.trace(from, box.mins, box.maxs, to, nullptr, mask);
  }

  float floor_at(float x, float y) { return sweep({x, y, 100}, {x, y, -100}).endpos[2]; }

  std::unique_ptr<Map> map;
  World world;

 private:
  Edict world_edict_{};
};

template <typename Record>
std::vector<Record> records(const Bytes& file, bsp::Lump lump) {
  bsp::Header header;
  std::memcpy(&header, file.data(), sizeof header);
  const bsp::Extent extent = header.lumps[static_cast<int>(lump)];
  const auto* first = reinterpret_cast<const Record*>(file.data() + extent.offset);
  const std::span records(first, extent.size / sizeof(Record));
  return {records.begin(), records.end()};
}

std::vector<Vec3> polygon_of(const Bytes& file, const bsp::Face<bsp::Ibsp>& face) {
  const auto vertices = records<Vec3>(file, bsp::Lump::kVertices);
  const auto edges = records<bsp::Edge<bsp::Ibsp>>(file, bsp::Lump::kEdges);
  const auto face_edges = records<int>(file, bsp::Lump::kFaceEdges);
  std::vector<Vec3> polygon(face.edge_count);
  for (int i = 0; i < face.edge_count; ++i)
    polygon[i] = vertices.at(edges.at(face_edges.at(face.first_edge + i))[0]);
  return polygon;
}

TEST(BuiltMap, CollidesAsWrittenInBothFormats) {
  for (const bool extended : {false, true}) {
    EXPECT_EQ(build_map(kTwoRooms, {extended})->front(), extended ? 'Q' : 'I');
    Level level(kTwoRooms, {extended});
    EXPECT_NEAR(level.floor_at(-200, 0), 0, 0.1);
    EXPECT_NEAR(level.floor_at(384, 200), 32, 0.1);
    EXPECT_NEAR(level.floor_at(300, -170), 32, 0.1);
    EXPECT_STREQ(level.sweep({-200, 0, 50}, {-200, 0, -50}).surface->name, "tiles");
    EXPECT_EQ(level.world.point_contents({-400, 0, 20}), kContentsWater);
    EXPECT_EQ(level.world.point_contents({0, 200, 20}), kContentsSolid);
    EXPECT_TRUE(level.sweep({400, 0, 50}, {600, 0, 50}, 16, kMaskPlayerSolid).contents & kContentsLadder);
    ASSERT_EQ(level.map->model_count(), 2);
    EXPECT_EQ(level.map->model(1).maxs, Vec3(17, 49, 129));
  }
}

TEST(BuiltMap, BoxStopsAtTheRidgeOfAWedge) {
  Level level("room -256 -256 0 256 256 256\nbox 0 -64 0 64 64 64 rise=+x");
  EXPECT_NEAR(level.sweep({72, 0, 200}, {72, 0, 0}, 16).endpos[2], 64 + 16, 0.1);
}

TEST(BuiltMap, ArchIsHighestInTheMiddleAndAColumnHasNoCorners) {
  Level level("room -256 -256 0 256 256 256\nbox -64 -8 64 64 8 128 arch=x\nbox 96 96 0 160 160 64 round=z");
  EXPECT_NEAR(level.sweep({0, 0, 8}, {0, 0, 200}).endpos[2], 120, 0.1);
  EXPECT_LT(level.sweep({60, 0, 8}, {60, 0, 200}).endpos[2], 90);
  EXPECT_NEAR(level.floor_at(128, 98), 64, 0.1);
  EXPECT_NEAR(level.floor_at(98, 98), 0, 0.1);
}

TEST(BuiltMap, PortalPartsTwoAreas) {
  Level level(kTwoRooms);
  const Vec3 west{-200, 0, 50}, east{200, 0, 50};
  EXPECT_FALSE(level.world.in_pvs(west, east));
  level.world.portals().set(1, true);
  EXPECT_TRUE(level.world.in_pvs(west, east));
}

TEST(BuiltMap, CornersHideAndThenSilence) {
  std::string source;
  for (int at = 0; at < 4 * 512; at += 512) {
    source += fmt::format("room {0} {0} 0 {1} {2} 128\nroom {3} {0} 0 {1} {1} 128\n", at, at + 576, at + 64,
                          at + 512);
  }
  Level level(source);
  const Vec3 start{32, 32, 64};
  EXPECT_TRUE(level.world.in_pvs(start, {544, 300, 64}));
  EXPECT_FALSE(level.world.in_pvs(start, {1056, 800, 64}));
  EXPECT_TRUE(level.world.in_phs(start, {1056, 800, 64}));
  EXPECT_FALSE(level.world.in_phs(start, {2080, 1900, 64}));
}

std::string random_source(std::mt19937& random) {
  const auto pick = [&](auto... choices) { return std::array{choices...}[random() % sizeof...(choices)]; };
  const auto grid = [&](int steps) { return 32 * static_cast<int>(random() % steps); };
  std::string source;
  for (int i = 0; i < 16; ++i) {
    const int x = grid(20), y = grid(20), z = grid(4);
    source += fmt::format("{} {} {} {} {} {} {} {}\n", i % 4 < 3 ? "room" : pick("box", "box", "water"), x, y,
                          z, x + 64 + grid(8), y + 64 + grid(8), z + 64 + grid(4),
                          pick("", "", "", "bevel=24", "rise=+x", "rise=-y bevel=8", "rise=+y steps=3"));
  }
  return source;
}

TEST(BuiltMap, RandomMapsKeepTheirShapesAndHideNothingInSight) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> across(0, 900), up(0, 250);
  int culled = 0;
  for (int round = 0; round < 20; ++round) {
    const std::string source = random_source(random);
    SCOPED_TRACE(source);
    const auto shapes = mapbuilder::read_scene(source)->models[0].shapes;
    Level level(source);
    std::vector<Vec3> air;
    for (int i = 0; i < 400; ++i) {
      const Vec3 point{across(random), across(random), up(random)};
      if (!shapes[0].box.touches(point, point)) continue;
      const int contents = mapbuilder::contents_at(shapes, point);
      ASSERT_EQ(level.world.point_contents(point), contents);
      ASSERT_EQ(level.sweep(point, point).startsolid != 0, contents == kContentsSolid);
      if (contents != kContentsSolid) air.push_back(point);
    }
    for (const Vec3& from : air) {
      for (const Vec3& to : air) {
        if (level.world.in_pvs(from, to)) continue;
        ++culled;
        ASSERT_LT(level.sweep(from, to).fraction, 1);
      }
    }
  }
  EXPECT_GT(culled, 1000);
}

// The signed volume is right only if the faces are clockwise, and leave no hole and no overlap.
TEST(BuiltMap, FacesEncloseExactlyTheAir) {
  const Bytes file = *build_map(
      "room 0 0 0 600 300 100\nroom 500 100 0 900 200 100\nbox 100 100 0 200 200 50 rise=+x\n"
      "box 300 0 0 400 100 100\nbox 300 0 0 400 100 100\nclip 0 0 0 50 50 50");
  double volume = 0;
  for (const auto& face : records<bsp::Face<bsp::Ibsp>>(file, bsp::Lump::kFaces)) {
    const auto polygon = polygon_of(file, face);
    for (std::size_t i = 2; i < polygon.size(); ++i)
      volume += dot(polygon[0], cross(polygon[i - 1], polygon[i])) / 6;
    const Bounds box = mapbuilder::bounds(polygon);
    for (const float size : (box.maxs - box.mins).v) EXPECT_LE(size, 240);
  }
  EXPECT_NEAR(volume, 600 * 300 * 100 + 300 * 100 * 100 - 100 * 100 * 50 / 2.0 - 100 * 100 * 100, 100);
}

TEST(BuiltMap, WallCastsAShadow) {
  const Bytes file =
      *build_map("room -128 -64 0 128 64 64\nbox -8 -64 0 8 64 64\nlight -64 0 32 999 colour=1,0.5,0");
  const auto light = records<std::uint8_t>(file, bsp::Lump::kLighting);
  const auto faces = records<bsp::Face<bsp::Ibsp>>(file, bsp::Lump::kFaces);
  ASSERT_EQ(faces.size(), 12);
  for (const auto& face : faces) {
    const std::uint8_t* first = &light.at(face.lighting);
    EXPECT_EQ(first[0] > 50, mapbuilder::centre(polygon_of(file, face))[0] < 0);
    EXPECT_NEAR(first[1], first[0] / 2.0, 1);
    EXPECT_EQ(first[2], 0);
  }
}

TEST(BuiltMap, BounceReachesBehindASpotlightAndAStyleGetsItsOwnLayer) {
  const auto mid_ceiling = [](std::string_view world) {
    const Bytes file =
        *build_map(fmt::format("{}\nroom -64 -64 0 64 64 64\nlight 0 0 32 999 aim=0,0,-1 style=2", world));
    int level = -1;
    for (const auto& face : records<bsp::Face<bsp::Ibsp>>(file, bsp::Lump::kFaces)) {
      const bool is_ceiling = mapbuilder::centre(polygon_of(file, face))[2] == 64;
      EXPECT_EQ(face.light_styles[1], is_ceiling ? 255 : 2);
      if (is_ceiling)
        level = records<std::uint8_t>(file, bsp::Lump::kLighting).at(face.lighting + 3 * (4 * 9 + 4));
    }
    return level;
  };
  EXPECT_EQ(mid_ceiling(""), 0);
  EXPECT_GT(mid_ceiling("world bounce=0.5,0.5,0.5"), 5);
}

}  // namespace
}  // namespace bulkhead
