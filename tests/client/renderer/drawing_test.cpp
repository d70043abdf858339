// Each test starts a graphics driver, which takes a moment, so each covers a whole subject.
#include <cstring>
#include <limits>
#include <set>
#include <sstream>

#include "shared/abi/appearance.h"
#include "shared/formats/bsp.h"
#include "shared/media/png.h"
#include "shared/world/map.h"
#include "studio.h"
#include "tests/support/chance.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {
namespace {

using Drawing = Studio;

constexpr std::string_view kRoom = "room -128 -128 -64  128 128 64\n";

template <typename Record, typename Change>
void change_each(Bytes& map, bsp::Lump lump, Change change) {
  bsp::Header header;
  std::memcpy(&header, map.data(), sizeof header);
  const bsp::Extent extent = header.lumps[static_cast<int>(lump)];
  for (std::size_t at = extent.offset; at < extent.offset + extent.size; at += sizeof(Record)) {
    Record record;
    std::memcpy(&record, &map[at], sizeof record);
    change(record);
    std::memcpy(&map[at], &record, sizeof record);
  }
}

// All of its light is `level`.
Bytes evenly_lit(Bytes map, std::uint8_t level) {
  change_each<std::uint8_t>(map, bsp::Lump::kLighting, [&](std::uint8_t& byte) { byte = level; });
  return map;
}

TEST_F(Drawing, WallsTakeTheirLightFromTheMapItsStylesAndDynamicLights) {
  for (const bool extended : {false, true}) {
    const Bytes map =
        compile("world ambient=50\nroom -128 -128 -64  128 128 64 top=red bottom=blue", {extended});
    ASSERT_TRUE(renderer->begin_level(evenly_lit(map, 128)));
    EXPECT_TRUE(is_near(pixel(), 65, 65, 65));
    EXPECT_TRUE(is_near(pixel(kMiddle, 1), 65, 0, 0));
    EXPECT_TRUE(is_near(pixel(kMiddle, kSide - 1), 0, 0, 65));
    EXPECT_EQ(counts.draw_calls, 3);
  }
  scene.light_styles[0] = 2;
  EXPECT_TRUE(is_near(pixel(), 130, 130, 130));
  EXPECT_NEAR(renderer->light_at(scene, {})[0], 1, 0.01);
  scene.light_styles[0] = 1;

  scene.lights = {{{96, 0, 0}, {1, 0, -1}, 200}};
  EXPECT_TRUE(is_near(pixel(), 123, 65, 7));
  EXPECT_GT(renderer->light_at(scene, {})[0], 0.8);
  options.dynamic_lights = false;
  EXPECT_TRUE(is_near(pixel(), 65, 65, 65)) << "a light that has gone leaves no mark";

  options.intensity = 2;
  EXPECT_TRUE(is_near(pixel(), 130, 130, 130));
  options.gamma = 2;
  EXPECT_TRUE(is_near(pixel(), 182, 182, 182));
  restart();
  options = {{kSide, kSide}, 1, 1};
  scene.lights.clear();
  enter(kRoom);
  EXPECT_TRUE(is_near(pixel(), 130, 130, 130)) << "a map without light is fully lit";
  scene.blend = {1, 0, 0, 0.5F};
  EXPECT_TRUE(is_near(pixel(), 192, 65, 65));
  EXPECT_EQ(assets.warnings.size(), 0U);
}

TEST_F(Drawing, OnlyWhatCanBeSeenIsDrawn) {
  const Bytes map = compile(R"(
    room -64 -64 -64  64 64 64
    room 64 -32 -32  96 32 32
    portal 72 -32 -32  88 32 32
    room 96 -64 -64  256 64 64 skin=green
    room 512 -64 -64  640 64 64 skin=red
    entity func_door {
      box 64 -32 -32  96 32 32 skin=blue
    }
  )");
  ASSERT_TRUE(renderer->begin_level(map));
  EXPECT_TRUE(is_near(pixel(), 0, 130, 0));
  scene.angles[1] = 180;
  shoot();
  EXPECT_EQ(counts.draw_calls, 1) << "the green room is behind the camera";
  scene.angles[1] = 0;

  scene.area_bits = {};
  scene.area_bits[0] = 1 << (*Map::load(map))->locate({}).area;
  EXPECT_TRUE(is_near(pixel(), 0, 0, 0)) << "neither the closed area nor the sealed room is drawn";
  scene.origin = {400, 0, 0};
  EXPECT_TRUE(is_near(pixel(), 130, 0, 0)) << "from inside a wall, all is drawn";
  scene.area_bits.fill(255);
  scene.origin = {200, 0, 0};
  shoot();
  EXPECT_EQ(counts.draw_calls, 1) << "the red room is not in the PVS";

  scene.origin = {};
  SceneEntity& door = place("*1", {});
  EXPECT_TRUE(is_near(pixel(), 0, 0, 130));
  door.flags = kRenderTranslucent;
  door.alpha = 0.5F;
  EXPECT_TRUE(is_near(pixel(), 0, 65, 65));
  door.flags = 0;
  door.origin[2] = 48;
  EXPECT_TRUE(is_near(pixel(), 0, 130, 0));
  door.origin = {};
  door.angles[1] = scene.angles[1] = 90;
  door.origin[1] = -32;
  EXPECT_TRUE(is_near(pixel(), 0, 0, 130));
}

TEST_F(Drawing, SurfacesAnimateFlowWarpAndLetLightThrough) {
  enter(
      fmt::format("texture red trans33\ntexture green trans66\n{}glass 32 -128 -64  40 128 64 skin=red\n"
                  "glass 64 -128 -64  72 128 64 skin=green",
                  kRoom));
  EXPECT_TRUE(is_near(pixel(), 62, 73, 29)) << "red over green over the wall";

  Bytes map = compile(
      "room -128 -128 -64  128 128 64 skin=red top=green\nentity func_wall {\nbox 32 16 -8  40 32 8 "
      "skin=red\n}");
  std::vector<bsp::Texinfo> texinfos;
  change_each<bsp::Texinfo>(map, bsp::Lump::kTexinfos, [&](bsp::Texinfo& one) { texinfos.push_back(one); });
  const auto green = std::ranges::find_if(texinfos, [](auto& one) { return one.texture[0] == 'g'; });
  ASSERT_NE(green, texinfos.begin());
  change_each<bsp::Texinfo>(map, bsp::Lump::kTexinfos, [&](bsp::Texinfo& one) {
    if (one.texture[0] == 'r') one.next_frame = static_cast<int>(green - texinfos.begin());
  });
  ASSERT_TRUE(renderer->begin_level(map));
  SceneEntity& button = place("*1", {});
  scene.time = 0.6;
  EXPECT_TRUE(is_near(pixel(), 0, 130, 0));
  EXPECT_TRUE(is_near(pixel(8, kMiddle), 130, 0, 0)) << "a model goes by its frame, and not by the time";
  scene.time = button.frame = 1;
  EXPECT_TRUE(is_near(pixel(), 130, 0, 0));
  EXPECT_TRUE(is_near(pixel(8, kMiddle), 0, 130, 0));

  scene.entities.clear();
  Bytes stripes;
  for (int i = 0; i < 64; ++i) stripes.push_back(i < 32 ? kSampleRed : kSampleGreen);
  assets.files["textures/wall.wal"] = sample_wal(64, stripes);
  const auto moves = [&](std::string_view texture) {
    enter(fmt::format("{}\n{}", texture, kRoom));
    scene.time = 0;
    const Image before = shoot();
    scene.time = 0.3;
    return shoot().pixels != before.pixels;
  };
  EXPECT_TRUE(moves("texture wall flowing"));
  EXPECT_TRUE(moves("texture wall warp"));
  EXPECT_FALSE(moves(""));
  scene.flags = kViewUnderwater;
  EXPECT_TRUE(moves(""));
  scene.flags = 0;

  const Image original = shoot();
  Image finer{{256, 2}, {}};
  for (int i = 0; i < 512; ++i) finer.pixels.push_back(i % 256 < 128 ? Rgba{100, 0, 0} : Rgba{0, 0, 100});
  assets.files["textures/wall.png"] = encode_png(finer);
  enter(kRoom);
  for (const int x : {20, 28, 36, 44}) {
    const Rgba was = original.pixels[kMiddle * kSide + x];
    EXPECT_TRUE(is_near(pixel(x, kMiddle), was.r, 0, was.g))
        << "a replacement covers as much wall as its original";
  }
}

TEST_F(Drawing, TheSkyHasSixSidesAndTurns) {
  const struct {
    const char* suffix;
    Vec3 angles;
    std::uint8_t red;
  } sides[] = {{"rt", {0, 0, 0}, 40},    {"bk", {0, 90, 0}, 80},   {"lf", {0, 180, 0}, 120},
               {"ft", {0, 270, 0}, 160}, {"up", {-90, 0, 0}, 200}, {"dn", {90, 0, 0}, 240}};
  for (const auto& side : sides) {
    const Rgba plain{side.red, 0, 0};
    assets.files[fmt::format("env/dusk{}.png", side.suffix)] =
        encode_png({{2, 2}, {{side.red, 99, 0}, plain, plain, plain}});
  }
  enter(fmt::format("texture wall sky\n{}", kRoom));
  renderer->set_sky("dusk", 90, {0, 0, 1});
  for (const auto& side : sides) {
    scene.angles = side.angles;
    EXPECT_TRUE(is_near(pixel(8, 8), side.red, 99, 0)) << side.suffix;
    EXPECT_TRUE(is_near(pixel(56, 8), side.red, 0, 0)) << side.suffix;
  }
  scene.angles = {0, 90, 0};
  scene.time = 1;
  EXPECT_TRUE(is_near(pixel(8, 8), 40, 99, 0));
  EXPECT_EQ(assets.warnings.size(), 0U);

  renderer->set_sky("missing", 0, {});
  EXPECT_GT(pixel().b, 40);
  EXPECT_EQ(assets.warnings.size(), 1U);
}

TEST_F(Drawing, ModelsArePosedSkinnedAndLit) {
  assets.files["square.md2"] = sample_md2({"pics/red.pcx", "pics/green.pcx", "never/worn.pcx"});
  ASSERT_TRUE(renderer->begin_level(evenly_lit(compile(fmt::format("world ambient=50\n{}", kRoom)), 128)));
  SceneEntity& square = place("square.md2", {64, 0, 0});
  EXPECT_TRUE(is_near(pixel(), 65, 0, 0));
  square.skin_number = 1;
  EXPECT_TRUE(is_near(pixel(), 0, 65, 0));
  square.skin = renderer->skin("pics/blue.pcx");
  EXPECT_TRUE(is_near(pixel(), 0, 0, 65));
  EXPECT_EQ(assets.warnings.size(), 0U);

  square.frame = 1;
  EXPECT_TRUE(is_near(pixel(16, kMiddle), 0, 0, 65));
  square.old_share = 0.5F;
  EXPECT_TRUE(is_near(pixel(24, kMiddle), 0, 0, 65));
  EXPECT_TRUE(is_near(pixel(16, kMiddle), 65, 65, 65));
  square.mirrored = true;
  EXPECT_TRUE(is_near(pixel(40, kMiddle), 0, 0, 65));
  square.mirrored = false;
  square.frame = 0;

  const auto with = [&](std::uint32_t flags) {
    square.flags = flags;
    return pixel();
  };
  square.alpha = 0.5F;
  EXPECT_TRUE(is_near(with(kRenderFullBright), 0, 0, 130));
  EXPECT_TRUE(is_near(with(kRenderTranslucent), 37, 37, 65));
  EXPECT_TRUE(is_near(with(kRenderViewerModel), 65, 65, 65));
  EXPECT_TRUE(is_near(with(kRenderShellRed | kRenderShellGreen), 255, 255, 0));
  scene.time = 0.224;
  EXPECT_TRUE(is_near(with(kRenderGlow), 0, 0, 78));
  scene.flags = kViewInfrared;
  EXPECT_TRUE(is_near(with(kRenderInfraredVisible), 0, 0, 0));
  scene.flags = 0;
  scene.light_styles[0] = 0;
  EXPECT_TRUE(is_near(with(kRenderMinLight), 0, 0, 13));

  square.origin[0] = 200;
  EXPECT_TRUE(is_near(with(kRenderFullBright), 0, 0, 0)) << "the wall hides it";
  EXPECT_TRUE(is_near(with(kRenderFullBright | kRenderDepthHack | kRenderWeaponModel), 0, 0, 130));
  scene.weapon_fov_y = 5;
  EXPECT_TRUE(is_near(pixel(8, 8), 0, 0, 130));
}

TEST_F(Drawing, SpritesBeamsAndParticlesBlendOverTheWorld) {
  assets.files["half.pcx"] = sample_pcx(4, {kSampleHole, kSampleHole, kSampleGreen, kSampleGreen});
  assets.files["puff.sp2"] = sample_sp2({"pics/red.pcx", "half.pcx"});
  enter(kRoom);
  SceneEntity& puff = place("puff.sp2", {32, 0, 0});
  EXPECT_TRUE(is_near(pixel(), 100, 0, 0));
  puff.frame = 3;
  EXPECT_TRUE(is_near(pixel(24, kMiddle), 130, 130, 130));
  EXPECT_TRUE(is_near(pixel(40, kMiddle), 0, 100, 0));
  scene.entities.clear();

  scene.beams = {{{64, -64, 0}, {64, 64, 0}, 8, kSampleBlue, 0.5F}};
  EXPECT_TRUE(is_near(pixel(8, kMiddle), 65, 65, 115));
  EXPECT_TRUE(is_near(pixel(8, 24), 130, 130, 130));
  scene.beams.clear();

  scene.particles = {{{6, 0, 0}, 1, kSampleGreen}};
  EXPECT_TRUE(is_near(pixel(), 0, 100, 0));
  EXPECT_TRUE(is_near(pixel(kMiddle + 3, kMiddle + 3), 130, 130, 130)) << "it is round";
}

TEST_F(Drawing, ScenesKeepToTheirViewports) {
  assets.files["square.md2"] = sample_md2({"pics/red.pcx"});
  enter(kRoom);
  place("square.md2", {32, 0, 0});
  renderer->begin_frame(options);
  for (const int eye : {0, 1}) {
    scene.viewport = {eye * 32.0F, 0, 32, 32};
    scene.eye_offset = eye == 0 ? -16 : 16;
    renderer->draw(scene);
  }
  canvas.fill({0, 32, 32, 32}, {0, 0, 200});
  renderer->draw(canvas);
  scene.viewport = {0, 32, 32, 32};
  scene.eye_offset = 0;
  scene.flags = kViewNoWorld;
  renderer->draw(scene);
  renderer->end_frame();

  const std::vector<Rgba> pixels = renderer->screenshot().pixels;
  EXPECT_TRUE(is_near(pixels[16 * kSide + 24], 130, 0, 0)) << "the left eye sees it to the right";
  EXPECT_TRUE(is_near(pixels[16 * kSide + 40], 130, 0, 0));
  EXPECT_TRUE(is_near(pixels[16 * kSide + 8], 130, 130, 130));
  EXPECT_TRUE(is_near(pixels[48 * kSide + 16], 130, 0, 0));
  EXPECT_TRUE(is_near(pixels[48 * kSide + 2], 0, 0, 200)) << "the menu shows behind a scene without a world";
  EXPECT_TRUE(is_near(pixels[48 * kSide + 48], 0, 0, 0));
}

TEST_F(Drawing, ACanvasKeepsPixelArtCrispAndUploadsSmooth) {
  assets.files["pics/icon.pcx"] = sample_pcx(2, {kSampleRed, kSampleHole});
  assets.files["pics/green.png"] = encode_png({{8, 8}, std::vector<Rgba>(64, {0, 50, 50})});
  options.intensity = 2;
  canvas.fill({0, 0, 64, 48}, {0, 0, 200});
  canvas.picture(renderer->picture("icon"), {0, 0, 64, 16});
  const ImageId film = renderer->upload({{2, 1}, {{0, 0, 0}, {200, 200, 200}}});
  canvas.picture(film, {0, 16, 64, 16});
  canvas.picture(renderer->picture("/pics/green.pcx"), {0, 32, 16, 16});
  const Canvas::Vertex corners[] = {{0, 48, 0, 0, {}}, {200, 48, 0, 0, {}}, {0, 200, 0, 0, {}}};
  canvas.triangles(ImageId::kNone, corners, {8, 56, 8, 8});

  EXPECT_TRUE(is_near(pixel(31, 8), 200, 0, 0));
  EXPECT_TRUE(is_near(pixel(32, 8), 0, 0, 200));
  EXPECT_TRUE(is_near(pixel(32, 24), 103, 103, 103));
  EXPECT_TRUE(is_near(pixel(8, 40), 0, 100, 100));
  EXPECT_EQ(renderer->size_of(renderer->picture("green")), (Size{2, 2}));
  EXPECT_TRUE(is_near(pixel(8, 56), 255, 255, 255));
  EXPECT_TRUE(is_near(pixel(8, 55), 0, 0, 0));

  options.gamma = 2;
  ASSERT_TRUE(renderer->begin_level({}));
  EXPECT_EQ(renderer->upload({{1, 1}, {{9, 90, 9}}}, film), film);
  EXPECT_TRUE(is_near(pixel(32, 24), 9, 90, 9));
}

TEST_F(Drawing, WhatIsMissingOrDamagedShowsAPlaceholderAndWarnsOnce) {
  assets.files = {{"short.md2", Bytes(30)}, {"pics/own.pcx", sample_pcx(1, {kSampleRed})}};
  enter(kRoom);
  EXPECT_GT(pixel().r, pixel().g + 20);
  EXPECT_NE(renderer->palette_colour(0xd0), renderer->palette_colour(0xe0));
  canvas.picture(renderer->picture("own"), {0, 0, 8, 8});
  EXPECT_TRUE(is_near(pixel(4, 4), 100, 0, 0)) << "without the game's palette, a picture has its own";

  scene.flags = kViewNoWorld;
  for (const char* name : {"gone.md2", "short.md2", "*7"}) {
    scene.entities.clear();
    place(name, {64, 0, 0});
    EXPECT_GT(pixel().r, 30) << name;
  }
  ASSERT_EQ(assets.warnings.size(), 5U);
  EXPECT_EQ(assets.warnings[3], "short.md2: this is not an MD2 model; showing a placeholder");

  for (int i = 0; i < 3000; ++i) renderer->picture(std::to_string(i));
  EXPECT_LT(assets.warnings.size(), 2100U) << "past the budget, names are not even looked up";
  EXPECT_EQ(renderer->size_of(renderer->picture("own")), (Size{1, 1}));
  EXPECT_FALSE(renderer->begin_level(Bytes(500)));
  EXPECT_FALSE(make_gl_renderer([](const char*) -> void* { return nullptr; }, assets));
}

TEST_F(Drawing, NoSceneAndNoDamageToAMapDoesHarm) {
  assets.files["square.md2"] = sample_md2({"pics/red.pcx"});
  assets.files["puff.sp2"] = sample_sp2({"pics/red.pcx"});
  const Bytes sound =
      compile(fmt::format("world ambient=50\ntexture red warp trans33\ntexture blue sky\n{}"
                          "water 0 0 -64  64 64 -8 skin=red\nbox 64 0 0  72 8 8 skin=blue\n"
                          "entity func_wall {{\nbox 32 0 0  40 8 8\n}}",
                          kRoom));
  Chance chance(1);
  const auto number = [&](float usual) {
    using Limits = std::numeric_limits<float>;
    const float odd[] = {Limits::quiet_NaN(), Limits::infinity(), -Limits::max(), 0, chance.any<float>()};
    return chance.one_in(8) ? odd[chance.below(5)] : usual;
  };
  const auto point = [&](float x) { return Vec3{number(x), number(1), number(1)}; };
  int loaded = 0;
  for (int round = 0; round < 150; ++round) {
    Bytes map = sound;
    for (int i = 0; i < 4; ++i) map[chance.below(map.size())] = chance.below(256);
    loaded += renderer->begin_level(map) ? 1 : 0;
    renderer->set_sky("none", number(1), point(0));
    scene.viewport = {number(0), number(0), number(kSide), number(kSide)};
    scene.origin = point(0);
    scene.angles = point(0);
    scene.fov_x = number(90);
    scene.weapon_fov_y = number(90);
    scene.time = number(1);
    scene.flags = chance.below(8);
    scene.light_styles[0] = scene.blend[3] = number(0.5F);
    scene.entities.clear();
    for (const char* name : {"square.md2", "puff.sp2", "*1"}) {
      scene.entities.push_back({chance.one_in(8) ? chance.any<ModelId>() : renderer->model(name),
                                chance.any<ImageId>(), chance.any<int>(), point(32), point(0),
                                chance.any<int>(), chance.any<int>(), number(0), number(1),
                                chance.any<std::uint32_t>()});
    }
    scene.beams = {{point(32), point(64), number(4), 1, number(1)}};
    scene.particles = {{point(32), number(1), 1}};
    scene.lights = {{point(32), point(1), number(200)}};
    canvas.clear();
    canvas.picture(chance.any<ImageId>(), {number(0), number(0), number(8), number(8)});
    shoot();
    EXPECT_TRUE(is_finite(renderer->light_at(scene, point(0))));
  }
  EXPECT_GT(loaded, 20);
}

class Folder final : public AssetSource {
 public:
  explicit Folder(std::filesystem::path root) : root_(std::move(root)) {}
  bool has(std::string_view name) const override { return is_regular_file(root_ / name); }
  Result<Bytes> read(std::string_view name) const override {
    if (!has(name)) return fail("{} was not found", name);
    const std::string text = read_file(root_ / name);
    return Bytes(text.begin(), text.end());
  }
  void warn(std::string_view) const override {}

 private:
  std::filesystem::path root_;
};

// The middle of the first player's start, or of the map.
Vec3 start_of(const Map& map) {
  const std::string_view text = map.entities();
  const std::size_t entity = text.rfind('{', text.find("\"info_player_"));
  Vec3 origin = lerp(map.model(0).mins, map.model(0).maxs, 0.5F);
  const std::size_t key = text.find("\"origin\"", entity);
  if (key != std::string_view::npos)
    std::istringstream(std::string(text.substr(key + 10, 64))) >> origin[0] >> origin[1] >> origin[2];
  return origin;
}

TEST_F(Drawing, EveryRealMapAndModelDraws) {
  const auto root = material("data/baseq2");
  if (!root) GTEST_SKIP() << "no material";
  const Folder folder(*root);
  const std::unique_ptr<Renderer> real = *make_gl_renderer(find_gl_function, folder);
  const auto colours_seen = [&] {
    real->begin_frame({{kSide, kSide}});
    real->draw(scene);
    real->end_frame();
    std::set<std::uint32_t> colours;
    for (const Rgba pixel : real->screenshot().pixels) colours.insert(std::bit_cast<std::uint32_t>(pixel));
    return colours.size();
  };
  for (const auto& entry : std::filesystem::recursive_directory_iterator(*root)) {
    const std::string name = entry.path().lexically_relative(*root);
    if (name.ends_with(".md2") || name.ends_with(".sp2")) {
      EXPECT_NE(real->model(name), ModelId::kNone) << name;
    }
    if (!name.ends_with(".bsp")) continue;
    const Bytes file = *folder.read(name);
    const Status begun = real->begin_level(file);
    ASSERT_TRUE(begun) << name << ": " << begun.error().message;
    scene.origin = start_of(**Map::load(file));
    EXPECT_GT(colours_seen(), 20U) << name;
  }
}

}  // namespace
}  // namespace bulkhead::testing
