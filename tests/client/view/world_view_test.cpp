#include "host/client/view/world_view.h"

#include <gtest/gtest.h>

#include "host/client/view/particles.h"
#include "shared/abi/appearance.h"
#include "tests/client/fakes/fakes.h"
#include "tests/support/chance.h"

namespace bulkhead {
namespace {

// A level in which the player is entity 1, and model 2 is a crate.
struct Show {
  Show() {
    level.slot = 0;
    level.configstrings.set(kCsModels + 2, "crate.md2");
  }

  void set(int index, std::string_view text) {
    level.configstrings.set(index, text);
    view.configstring_changed(index);
  }
  void set(const char* cvar, const char* value) { ASSERT_TRUE(cvars.set(Rights::kLocal, cvar, value)); }
  void install(std::initializer_list<const char*> files) {
    for (const char* file : files) assets.files[file] = {};
  }
  void arrive(int number, std::vector<WireEntity> entities = {}) {
    level.frame.number = number;
    level.frame.entities = std::move(entities);
    view.frame_arrived();
  }
  const Scene& draw(float share = 1) {
    view.compose({(level.frame.number - 1.0 + share) / 10, share, {}, {}}, {0, 0, 1600, 900}, scene);
    return scene;
  }
  const std::string& model(int entity) const { return renderer.names[scene.entities.at(entity).model]; }
  const std::string& skin(int entity) const { return renderer.names[scene.entities.at(entity).skin]; }

  LevelState level;
  testing::FakeRenderer renderer;
  testing::FakeAudio audio;
  testing::FakeAssets assets;
  CvarTable cvars;
  ViewSettings settings{cvars};
  WorldView view{level, renderer, audio, assets, settings, 1};
  Scene scene;
};

struct WorldViewTest : ::testing::Test, Show {};

WireEntity crate(float x, std::uint32_t effects = 0) {
  const Shorts3 origin = pack_position({x, 0, 0});
  return {.effects = effects, .number = 9, .origin = origin, .old_origin = origin, .models = {2}};
}

TEST_F(WorldViewTest, EntitiesGlideUnlessTheyJump) {
  const auto halfway = [&](int number, const WireEntity& entity) {
    arrive(number, {entity});
    return draw(0.5F).entities.at(0).origin[0];
  };
  EXPECT_EQ(halfway(1, crate(0)), 0);
  EXPECT_EQ(halfway(2, crate(40)), 20);
  EXPECT_EQ(halfway(4, crate(120)), 100) << "after a lost frame";
  EXPECT_EQ(halfway(5, crate(1000)), 1000);
  WireEntity teleported = crate(1100);
  teleported.event = static_cast<int>(EntityEvent::kOtherTeleport);
  EXPECT_EQ(halfway(6, teleported), 1100);
  EXPECT_EQ(halfway(2, crate(1200)), 1200) << "after a demo went back";
}

TEST_F(WorldViewTest, AWideScreenShowsMoreAtTheSides) {
  level.frame.player.fov = level.previous_player.fov = 90;
  arrive(1);
  EXPECT_NEAR(draw().fov_y, 73.74, 0.01);
  EXPECT_NEAR(scene.fov_x, 106.26, 0.01);
  level.frame.player.fov = 120;
  EXPECT_NEAR(draw().weapon_fov_y, 73.74, 0.01);
}

TEST_F(WorldViewTest, TheDeadDoNotSteer) {
  arrive(1);
  const Moment predicted{0.1, 1, Vec3{50, 0, 0}, Vec3{0, 30, 0}};
  view.compose(predicted, {}, scene);
  EXPECT_NEAR(scene.origin[0], 50, 0.1);
  EXPECT_EQ(scene.angles[1], 30);
  level.frame.player.move_type = static_cast<int>(PmoveType::kDead);
  view.compose(predicted, {}, scene);
  EXPECT_EQ(scene.angles[1], 0);
}

TEST_F(WorldViewTest, TheWeaponFollowsHand) {
  level.frame.player.gun_model = 2;
  arrive(1);
  EXPECT_FALSE(draw().entities.at(0).mirrored);
  set("hand", "1");
  EXPECT_TRUE(draw().entities.at(0).mirrored);
  set("hand", "2");
  EXPECT_TRUE(draw().entities.empty());
}

TEST_F(WorldViewTest, OnesOwnEntityIsUnseenButLitAndHeard) {
  set(kCsSounds + 1, "hum.wav");
  arrive(1, {{.effects = kEffectFlag1, .number = 1, .models = {2}, .sound = 1}});
  EXPECT_TRUE(draw().entities.empty());
  EXPECT_EQ(scene.lights.size(), 1U);
  EXPECT_EQ(audio.loops.size(), 1U);
}

TEST_F(WorldViewTest, PlayersWearTheNearestThatTheGameHas) {
  install({"players/male/tris.md2", "players/male/grunt.pcx", "players/male/red.pcx",
           "players/male/weapon.md2", "players/elf/tris.md2", "players/elf/green.pcx",
           "players/elf/bow.md2"});
  set(kCsModels + 3, "#bow.md2");
  arrive(1, {{.skin = 1 | 1 << 8, .number = 2, .models = {kPlayerModel, kPlayerModel}}});
  const auto worn = [&](const char* text) {
    set(kCsPlayerSkins + 1, text);
    draw();
    return skin(0) + " " + model(1);
  };
  EXPECT_EQ(worn("a\\elf/red"), "players/male/red.pcx players/male/weapon.md2");
  EXPECT_EQ(worn("a\\../../x"), "players/male/grunt.pcx players/male/weapon.md2");
  EXPECT_EQ(worn("a\\Elf/green"), "players/elf/green.pcx players/elf/bow.md2");
  set("cl_noskins", "1");
  draw();
  EXPECT_EQ(model(0), "players/male/tris.md2");
}

TEST_F(WorldViewTest, PlayersCryInTheirModelsVoice) {
  install({"players/elf/pain.wav"});
  set(kCsSounds + 1, "*pain.wav");
  set(kCsPlayerSkins + 1, "a\\elf/green");
  view.take(SoundStart{.index = 1, .entity = EntityId{2}});
  view.take(SoundStart{.index = 1, .entity = EntityId{3}});
  draw();
  EXPECT_EQ(audio.names[audio.played.at(0).sound], "#players/elf/pain.wav");
  EXPECT_EQ(audio.names[audio.played.at(1).sound], "player/male/pain.wav");
}

TEST_F(WorldViewTest, ADoorSoundsFromItsNearestPoint) {
  set(kCsModels + 2, "*1");
  set(kCsSounds + 1, "door.wav");
  view.set_inline_bounds({{}, {{100, -10, -10}, {200, 10, 10}}});
  arrive(1, {{.number = 9, .models = {2}, .sound = 1}});
  draw();
  EXPECT_EQ(audio.loops.at(0).origin[0], 100);
}

TEST_F(WorldViewTest, LoadingAsksOnlyForWhatTheLevelNamesOrTheGameHas) {
  set(kCsModels + 1, "maps/a.bsp");
  set(kCsSky, "dusk");
  set(kCsMusic, "3");
  install({"sound/player/step2.wav"});
  arrive(7, {crate(5)});
  WorldView fresh(level, renderer, audio, assets, settings, 1);
  renderer.sky = audio.music = "";
  while (fresh.load_some()) EXPECT_LT(fresh.progress(), 1);
  EXPECT_EQ(renderer.sky + audio.music, "dusk3");
  EXPECT_EQ(renderer.model("next"), ModelId{2});
  EXPECT_EQ(audio.sound("next"), SoundId{2});
  EXPECT_TRUE(assets.warnings.empty());
  fresh.compose({}, {}, scene);
  EXPECT_EQ(scene.entities.size(), 1U) << "the frame that was already there";
}

TEST_F(WorldViewTest, AnExplosionHoldsStillWithTimeAndThenEnds) {
  install({"models/objects/r_explode/tris.md2"});
  arrive(100);
  view.take(TempEntity{.type = TempType::kRocketExplosion, .direction = {}});
  draw(0);
  const Vec3 spark = draw().particles.at(0).origin;
  EXPECT_EQ(draw().particles.at(0).origin, spark);
  EXPECT_EQ(model(0), "models/objects/r_explode/tris.md2");
  arrive(120);
  draw();
  EXPECT_EQ(scene.entities.size() + scene.particles.size() + scene.lights.size(), 0U);
}

TEST(Trails, AreTheSameAtAnyFrameRate) {
  const auto fly = [](int draws_a_frame) {
    Show show;
    for (int frame = 1; frame <= 6; frame++) {
      show.arrive(frame, {crate(frame * 65.F, kEffectRocket)});
      for (int i = 1; i <= draws_a_frame; i++) show.draw(static_cast<float>(i) / draws_a_frame);
    }
    std::vector<Vec3> places;
    for (const Particle& particle : show.draw().particles) places.push_back(particle.origin);
    return places;
  };
  EXPECT_GT(fly(0).size(), 100U);
  EXPECT_EQ(fly(0), fly(50));
}

TEST(TempEntities, AllShowSomethingEvenWithoutTheirModels) {
  for (int type = 0; type < kTempTypes; type++) {
    if (static_cast<TempType>(type) == TempType::kFlame) continue;
    Show show;
    show.arrive(1);
    show.view.take(
        TempEntity{static_cast<TempType>(type), {8, 1}, {5, 6}, {{{}, {200, 0, 0}}}, {0, 0, 1}, 500});
    const Scene& scene = show.draw();
    EXPECT_GT(scene.particles.size() + scene.beams.size() + scene.lights.size(), 0U) << type;
    EXPECT_TRUE(scene.entities.empty()) << type;
  }
}

TEST_F(WorldViewTest, AMonstersFlashIsAtItsMuzzle) {
  arrive(1, {crate(100)});
  view.take(svc::MuzzleFlash{EntityId{9}, 57, true});
  EXPECT_LT(length(draw().lights.at(0).origin - Vec3{124.8F, 9, 39}), 0.01);
  EXPECT_EQ(audio.names[audio.played.at(0).sound], "chick/chkatck2.wav");
}

TEST_F(WorldViewTest, NoMessageMakesASceneUnboundedOrNotFinite) {
  install({"models/proj/beam/tris.md2", "models/proj/lightning/tris.md2", "models/ctf/segment/tris.md2"});
  testing::Chance chance(1);
  for (int round = 0; round < 256; round++) {
    set(chance.below(kMaxConfigstrings), as_text(chance.bytes(8)));
    level.frame.player = chance.any<WirePlayer>();
    std::vector<WireEntity> entities(20);
    for (int i = 0; auto& entity : entities) (entity = chance.any<WireEntity>()).number = ++i;
    arrive(chance.one_in(30) ? std::numeric_limits<int>::max() : round, entities);

    auto effect = chance.any<TempEntity>();
    view.take(effect);
    effect.type = static_cast<TempType>(round % kTempTypes);
    effect.direction = {0, 0, 1};
    for (Vec3& point : effect.points) point = from_eighths(chance.any<Shorts3>());
    view.take(effect);
    for (const bool of_monster : {false, true})
      view.take(svc::MuzzleFlash{chance.any<EntityId>(), static_cast<std::uint8_t>(round), of_monster});
    if (chance.one_in(10)) view.compose({chance.any<double>(), chance.any<float>(), {}, {}}, {}, scene);

    draw(0.5F);
    ASSERT_LE(scene.particles.size(), bulkhead::view::kMaxParticles);
    ASSERT_LE(scene.entities.size(), WorldView::kMaxEntities);
    ASSERT_LE(scene.lights.size(), WorldView::kMaxLights);
    const auto is_placed = [](const auto& thing) { return is_finite(thing.origin); };
    ASSERT_TRUE(std::ranges::all_of(scene.particles, is_placed) &&
                std::ranges::all_of(scene.entities, is_placed));
  }
}

}  // namespace
}  // namespace bulkhead
