#include "shared/formats/bsp_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <utility>

#include "map_editor.h"
#include "shared/formats/bsp_checksum.h"
#include "tests/support/scratch.h"

namespace bulkhead::bsp {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using testing::MapEditor;

std::string complaint(const Bytes& bytes) {
  const Result<File> file = File::parse(bytes);
  return file ? "" : file.error().message;
}

Header& header_of(Bytes& bytes) { return reinterpret_cast<Header&>(bytes[0]); }

TEST(BspFile, ItsShapeIsSmallerAndHasAllThatAServerNeeds) {
  const Bytes whole_bytes = MapEditor().file();
  const Bytes shape_bytes = *read_shape(whole_bytes.size(), [&](std::uint64_t offset, auto room) -> Status {
    std::copy_n(&whole_bytes.at(offset), room.size(), room.data());
    return kOk;
  });
  const File whole = *File::parse(whole_bytes), shape = *File::parse(shape_bytes);
  EXPECT_LT(shape_bytes.size(), whole_bytes.size());
  EXPECT_NE(checksum_of(shape_bytes), checksum_of(whole_bytes));
  EXPECT_EQ(shape.entities, whole.entities);
  EXPECT_EQ(as_text(shape.visibility), as_text(whole.visibility));
  const auto is_same = [&](auto lump) {
    return !(whole.*lump).empty() &&
           std::ranges::equal(std::as_bytes(std::span(shape.*lump)), std::as_bytes(std::span(whole.*lump)));
  };
  EXPECT_TRUE(is_same(&File::planes) && is_same(&File::nodes) && is_same(&File::texinfos) &&
              is_same(&File::leaves) && is_same(&File::leaf_brushes) && is_same(&File::models) &&
              is_same(&File::brushes) && is_same(&File::brush_sides) && is_same(&File::areas) &&
              is_same(&File::area_portals));
}

TEST(BspFile, ReadsBothLayoutsAlike) {
  // No slopes, since IBSP rounds the corners of leaves.
  constexpr std::string_view kSource = "room 0 0 0 256 256 128\nbox 64 64 0 96 96 32";
  const Bytes narrow_bytes = MapEditor(kSource).file();
  const Bytes wide_bytes = MapEditor(kSource, {.extended = true}).file();
  const File narrow = *File::parse(narrow_bytes);
  const File wide = *File::parse(wide_bytes);
  const auto raw = [](const auto& records) {
    return std::string(reinterpret_cast<const char*>(records.data()), records.size() * sizeof(records[0]));
  };
  EXPECT_TRUE(raw(narrow.nodes) == raw(wide.nodes));
  EXPECT_TRUE(raw(narrow.leaves) == raw(wide.leaves));
  EXPECT_TRUE(raw(narrow.brush_sides) == raw(wide.brush_sides));
  EXPECT_EQ(narrow.leaf_brushes, wide.leaf_brushes);
  EXPECT_THAT(std::string(wide.entities), HasSubstr("worldspawn"));
}

TEST(BspFile, ChecksumsAreThoseOfTheRealEngines) {
  const auto maps = testing::material("data/baseq2/maps");
  if (!maps) GTEST_SKIP() << "no real maps";
  for (const auto& [name, checksum] :
       {std::pair{"lqdm1.bsp", 0xd395ddd7U}, {"lqdm9_qbsp.bsp", 0xc9c1d5efU}}) {
    const std::string bytes = testing::read_file(*maps / name);
    EXPECT_EQ(static_cast<std::uint32_t>(checksum_of(as_bytes(bytes))), checksum) << name;
  }
}

TEST(BspFile, SaysWhatIsWrongWithTheHeader) {
  const Bytes good = MapEditor().file();
  EXPECT_EQ(complaint({}), "0 bytes are too few for a map");
  EXPECT_THAT(complaint(Bytes(200, 'x')), HasSubstr("not a Quake II map"));
  EXPECT_THAT(complaint(Bytes(good.begin(), good.begin() + 200)), HasSubstr("cut short"));

  Bytes bytes = good;
  header_of(bytes).version = 46;
  EXPECT_THAT(complaint(bytes), HasSubstr("version 46"));

  bytes = good;
  header_of(bytes).lumps[static_cast<int>(Lump::kPlanes)] = {0xfffffff0, 20};
  EXPECT_THAT(complaint(bytes), HasSubstr("the planes end at byte 4294967300"));
}

TEST(BspFile, NamesTheDamagedRecord) {
  using Edit = void (*)(MapEditor&);
  const std::pair<const char*, Edit> cases[] = {
      {"^the nodes take [0-9]+ bytes", [](MapEditor& m) { m[Lump::kNodes].pop_back(); }},
      {"257 areas, but the limit is 256", [](MapEditor& m) { m[Lump::kAreas].resize(257 * sizeof(Area)); }},
      {"no models", [](MapEditor& m) { m[Lump::kModels].clear(); }},
      {"^plane 2 .* not finite", [](MapEditor& m) { m.at<Plane>(Lump::kPlanes, 2).dist = NAN; }},
      {"^model 1 .* not finite", [](MapEditor& m) { m.at<Model>(Lump::kModels, 1).maxs[2] = INFINITY; }},
      {"^model 1 uses node 9000,", [](MapEditor& m) { m.at<Model>(Lump::kModels, 1).headnode = 9000; }},
      {"^node 3 uses plane 9000,", [](MapEditor& m) { m.at<Node<Ibsp>>(Lump::kNodes, 3).plane = 9000; }},
      {"^node 3 uses leaf 2147483647,",
       [](MapEditor& m) { m.at<Node<Ibsp>>(Lump::kNodes, 3).children[1] = INT32_MIN; }},
      {"^leaf 2 uses cluster 40000,",
       [](MapEditor& m) { m.at<Leaf<Ibsp>>(Lump::kLeaves, 2).cluster = 40000; }},
      {"^leaf 2 uses area 7, but the map has 3$",
       [](MapEditor& m) { m.at<Leaf<Ibsp>>(Lump::kLeaves, 2).area = 7; }},
      {"^leaf 2 uses leaf brush",
       [](MapEditor& m) { m.at<Leaf<Ibsp>>(Lump::kLeaves, 2).brush_count = 9000; }},
      {"^leaf brush 1 uses brush 4100,",
       [](MapEditor& m) { m.at<Ibsp::Index>(Lump::kLeafBrushes, 1) = 4100; }},
      {"^brush 0 uses brush side 4294967296,",
       [](MapEditor& m) {
         m.at<Brush>(Lump::kBrushes, 0) = {0xffffffff, 2, 1};
       }},
      {"^brush side 4 uses plane",
       [](MapEditor& m) { m.at<BrushSide<Ibsp>>(Lump::kBrushSides, 4).plane = 9000; }},
      {"^brush side 4 uses texinfo",
       [](MapEditor& m) { m.at<BrushSide<Ibsp>>(Lump::kBrushSides, 4).texinfo = 9000; }},
      {"^area 1 uses area portal", [](MapEditor& m) { m.at<Area>(Lump::kAreas, 1).portal_count = 9; }},
      {"^area portal 1 uses area 3,",
       [](MapEditor& m) { m.at<AreaPortal>(Lump::kAreaPortals, 1).other_area = 3; }},
      {"^area portal 1 has a number",
       [](MapEditor& m) { m.at<AreaPortal>(Lump::kAreaPortals, 1).portal = 1 << 30; }},
      {"70000 clusters, but the limit",
       [](MapEditor& m) { m.at<std::uint32_t>(Lump::kVisibility, 0) = 70000; }},
      {"lists 9000 clusters", [](MapEditor& m) { m.at<std::uint32_t>(Lump::kVisibility, 0) = 9000; }},
      {"^cluster 0 uses visibility byte",
       [](MapEditor& m) { m.at<std::uint32_t>(Lump::kVisibility, 2) = 9000; }},
  };
  const MapEditor good;
  for (const auto& [expected, edit] : cases) {
    MapEditor map = good;
    edit(map);
    EXPECT_THAT(complaint(map.file()), ContainsRegex(expected));
  }
}

TEST(BspFile, AcceptsHarmlessOddities) {
  MapEditor map;
  map[Lump::kAreaPortals].resize(map[Lump::kAreaPortals].size() + sizeof(AreaPortal));
  map[Lump::kUnused].push_back(0);  // Misaligns the lumps that follow it.
  map[Lump::kFaces].assign(7, 0xff);
  map.at<BrushSide<Ibsp>>(Lump::kBrushSides, 0).texinfo = kNone<Ibsp>;
  map.at<Brush>(Lump::kBrushes, 0) = {.first_side = 9000, .side_count = 0, .contents = 1};
  map[Lump::kEntities] = {'{', '}', '\0', '?'};
  Bytes bytes = map.file();
  header_of(bytes).lumps[static_cast<int>(Lump::kEntities)].size += 100;

  const Result<File> file = File::parse(bytes);
  ASSERT_TRUE(file) << file.error().message;
  EXPECT_EQ(file->entities, "{}");
}

TEST(BspFile, TakesIndexesAsUnsigned) {
  MapEditor map;
  map[Lump::kLeafBrushes].resize(40001 * sizeof(Ibsp::Index));
  auto& leaf = map.at<Leaf<Ibsp>>(Lump::kLeaves, 1);
  leaf.first_brush = 40000;
  leaf.brush_count = 1;
  leaf.first_face = 50000;
  const Bytes bytes = map.file();
  EXPECT_EQ(File::parse(bytes)->leaves[1].first_brush, 40000U);
}

}  // namespace
}  // namespace bulkhead::bsp
