#include <gmock/gmock.h>

#include <cstring>
#include <filesystem>
#include <sstream>

#include "mods/arena/generator/generator.h"
#include "shared/abi/contents.h"
#include "shared/world/world.h"
#include "tests/support/scratch.h"

namespace bulkhead::generator {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const fs::path kData = ARENA_DATA_DIR;

// In this palette, a grey's index is its level.
Content greys() {
  Content content;
  content.palette.emplace();
  for (int i = 0; i < 256; ++i) content.palette->colours[i] = Colour(i, i, i);
  return content;
}

Bytes made(std::string_view source, const std::string& path) {
  Content content = greys();
  const Status status = generate(source, content);
  EXPECT_TRUE(status) << status.error().message;
  return content.files.at(path);
}

template <typename T = std::int32_t>
T field(const Bytes& file, std::size_t offset) {
  T value{};
  if (offset + sizeof value <= file.size()) std::memcpy(&value, &file[offset], sizeof value);
  return value;
}

Bytes pcx_pixels(ByteView file) {
  Bytes pixels;
  for (std::size_t i = 128; i < file.size() - 769; ++i) {
    const int count = file[i] >= 0xC0 ? file[i++] & 63 : 1;
    pixels.insert(pixels.end(), count, file[i]);
  }
  return pixels;
}

TEST(Generator, MistakesNameTheirLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"\nmovie a", "\"movie\" is not one of"},
      {"\ntexture a 20 16", "multiples of 16"},
      {"\npic a 0 16", "from 1 to 512"},
      {"pic a 8 8 {\nfill red\n}", "three numbers"},
      {"pic a 8 8 {\nuse nothing\n}", "no such group"},
      {"\ngroup a {\nuse a\n}", "not yet defined"},
      {"\npalette {\nramp 16 0,0,0\n}", "16 colours"},
      {"font 0,0,0 0,0,0 {\nglyph 65 XXXXXXXX\n}", "at most 6 wide"},
      {"\nmodel a b", "skin is not yet defined"},
      {"skin b\nmodel a b", "no solid"},
      {"skin b\nmodel a b b", "another model's"},
      {"sound a {\nsine 99 100 100\n}", "within 10 seconds"},
      {"sound a {\nsine 1 0 100\n}", "pitches"},
  };
  for (const auto& [source, complaint] : cases) {
    Content content = greys();
    const Status status = generate(source, content);
    ASSERT_FALSE(status) << source;
    EXPECT_THAT(status.error().message, AllOf(StartsWith("line 2: "), HasSubstr(complaint)));
  }
  Content empty;
  EXPECT_THAT(generate("pic a 8 8", empty).error().message, HasSubstr("palette must come first"));
}

TEST(Generator, PicKeepsItsPixelsAndItsGaps) {
  const Bytes file = made("pic a 4 2 {\nrect 1 0 2 1 7,7,7\nrect 3 1 2 1 200,200,200\n}", "a");
  EXPECT_EQ(pcx_pixels(file), Bytes({255, 7, 7, 255, 200, 255, 255, 200}));
}

TEST(Generator, FinePicHasALargerTwinWithTheSameGaps) {
  constexpr std::string_view kSource = "pic a.pcx 2 1 fine=2 {\nrect 1 0 1 1 9,9,9\n}";
  EXPECT_EQ(pcx_pixels(made(kSource, "a.pcx")), Bytes({255, 9}));
  const Bytes twin = made(kSource, "a.tga");
  ASSERT_EQ(twin.size(), 18 + 4 * 2 * 4);
  EXPECT_EQ(Bytes(twin.end() - 12, twin.end() - 4), Bytes({0, 0, 0, 0, 9, 9, 9, 255}));
}

TEST(Generator, EachSkinOfAModelTakesItsOwnPaint) {
  Content content = greys();
  ASSERT_TRUE(generate(
      "skin dark paint=20,20,20\nskin pale paint=200,200,200\nmodel a dark pale {\nbox 0 0 0 1 1 1 paint\n}",
      content));
  const std::size_t texel = 8 * 256 + 8;  // Within the first facet.
  EXPECT_LT(pcx_pixels(content.files.at("dark"))[texel], 60);
  EXPECT_GT(pcx_pixels(content.files.at("pale"))[texel], 100);
}

TEST(Generator, TextureEndsInItsSmallestMipmap) {
  const Bytes file = made("texture a 32 16 {\nstripes 0 16 1 0,0,0 100,100,100\n}", "textures/a.wal");
  EXPECT_EQ(Bytes(file.begin() + field(file, 52), file.end()), Bytes(4 * 2, 50));
}

TEST(Generator, ModelMovesThroughItsFrames) {
  const Bytes file = made("skin s\nmodel a s {\nbox 0 0 0 8 8 8 paint\nframe\nframe 2 move=0,0,20\n}", "a");
  EXPECT_EQ(field(file, 24), 8);   // Vertices.
  EXPECT_EQ(field(file, 32), 12);  // Triangles.
  ASSERT_EQ(field(file, 40), 3);   // Frames.
  EXPECT_EQ(field(file, 64), std::ssize(file));
  for (int frame = 0; frame < 3; ++frame) {
    EXPECT_NEAR(field<float>(file, field(file, 56) + frame * field(file, 16) + 20), 10 * frame, 0.1);
  }
}

TEST(Generator, SoundHasItsLengthAndPitch) {
  const Bytes file = made("sound a {\nsine 1 100 100 fade=0\n}", "sound/a.wav");
  EXPECT_EQ(field(file, 40), 2 * field(file, 24));
  int falls = 0;
  for (std::size_t at = 46; at < file.size(); at += 2)
    falls += field<short>(file, at - 2) >= 0 && field<short>(file, at) < 0;
  EXPECT_NEAR(falls, 100, 1);
}

std::string bundled(const fs::path& name) { return testing::read_file(kData / name); }

TEST(BundledGame, HasWhatClientsNeedToStart) {
  EXPECT_EQ(pcx_pixels(as_bytes(bundled("pics/colormap.pcx"))).size(), 256 * 320);
  EXPECT_EQ(pcx_pixels(as_bytes(bundled("pics/conchars.pcx"))).size(), 128 * 128);
  EXPECT_EQ(bundled("pics/16to8.dat").size(), 65536);
}

TEST(BundledGame, HasEveryFileThatItsCodeNames) {
  int checked = 0;
  for (const auto& source : fs::directory_iterator(ARENA_SOURCE_DIR "/game")) {
    std::istringstream code(testing::read_file(source));
    for (std::string name; std::getline(code, name, '"');) {
      std::string path;
      if (name.ends_with(".wav")) path = "sound/" + name;
      if (name.ends_with(".md2")) path = name[0] == '#' ? "players/arena/" + name.substr(1) : name;
      if (name.starts_with("arena_")) path = name == "arena_" ? "env/arena_up.tga" : "pics/" + name + ".pcx";
      if (path.empty()) continue;
      EXPECT_TRUE(fs::exists(kData / path)) << path;
      ++checked;
    }
  }
  EXPECT_GT(checked, 20);
}

TEST(BundledGame, MapsHaveTheirTexturesAndRoomForTheirEntities) {
  for (const char* name : {"maps/foundry.bsp", "maps/cloister.bsp"}) {
    const std::string file = bundled(name);
    const auto map = *Map::load(as_bytes(file));
    const auto lumps = *bsp::File::parse(as_bytes(file));
    for (const bsp::Texinfo& texinfo : lumps.texinfos) {
      EXPECT_TRUE(fs::exists(kData / fmt::format("textures/{}.wal", texinfo.texture.data())))
          << texinfo.texture.data();
    }

    Edict edict{};
    World world(*map, [](std::string_view) {});
    world.set_edicts({&edict, sizeof edict, 1});
    std::istringstream entities{std::string(map->entities())};
    for (std::string word, key, classname;
         std::getline(entities, word, '"') && std::getline(entities, word, '"'); key = word) {
      if (key == "classname") classname = word;
      if (key != "origin" || classname == "misc_flame") continue;
      const Vec3 origin = script::parse_triple(word).value() + Vec3{0, 0, 1};
      EXPECT_FALSE(
          world.trace(origin, {-16, -16, -24}, {16, 16, 32}, origin, nullptr, kMaskPlayerSolid).startsolid)
          << name << " " << word;
    }
  }
}

}  // namespace
}  // namespace bulkhead::generator
