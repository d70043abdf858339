// What the client makes of an outcome, and of the events that wait for one.
#include <gmock/gmock.h>

#include "host/client/module/drawing_painter.h"
#include "host/client/module/module_inbox.h"
#include "shared/abi/appearance.h"
#include "tests/client/fakes/fake_facilities.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {
namespace {

using View = Drawing::View;

struct Surroundings {
  Scratch disk;
  CvarTable cvars;
};

// In a window of 1280 by 720, where a unit is two pixels. The player is entity 1, and a box is 30.
class Showing : public ::testing::Test, protected Surroundings, protected FakeFacilities {
 protected:
  Showing() : FakeFacilities(cvars, {disk.path(), disk.path(), disk.path()}, [](std::string_view) {}) {
    level->slot = 0;
    level->configstrings.set(kCsModels + 2, "box.md2");
    level->configstrings.set(kCsModels + 3, "gun.md2");
    level->configstrings.set(kCsModels + 4, "body.md2");
    level->frame.number = 1;
    level->frame.player.gun_model = 3;
    level->frame.entities = {{.number = 1, .models = {4}},
                             {.number = 30, .origin = {800, 0, 0}, .models = {2}}};
    view.frame_arrived();
  }

  void show(const Outcome& outcome) {
    performer.perform(outcome, &view);
    Scene scene;
    const HudTarget target{canvas, renderer, {0, 0, 1280, 720}, {}};
    view.compose({0.1, 1, {}, {}}, target.area, scene, performer.overrides);
    DrawingPainter().paint({outcome.drawing, performer, *level, scene, view, hud}, target);
  }

  std::vector<std::string> models_in(std::size_t scene) {
    std::vector<std::string> names;
    for (const SceneEntity& entity : renderer.scenes.at(scene).entities)
      names.push_back(renderer.names[entity.model]);
    return names;
  }

  std::unique_ptr<LevelState> level = std::make_unique<LevelState>();
  WorldView view{*level, renderer, audio, files, view_settings, 1};
  Performer::Access access{cvars, [](std::string_view) {}, [](std::string_view) { return false; }};
  Performer performer{facilities, access, false};
  Canvas canvas;
};

TEST_F(Showing, EachViewHasWhatItAskedFor) {
  Outcome outcome;
  outcome.deeds = {deed::AddModel{"own.md2"}};
  outcome.drawing.views = {{0, 0, 640, 360, {}, {}, 90, 60, View::kWorld | View::kEntities | View::kWeapon},
                           {600, 10, 100, 50, {0, 0, 99}, {}, 90, 60, View::kWorld | View::kEntities},
                           {0, 0, 9, 9, {}, {}, 90, 60, 0, 0, 1, 1}};
  outcome.drawing.models = {
      {-1, 0, 0, 0, 0, Drawing::Model::kAdditive | Drawing::Model::kDepthHack, 0, 1, {}, {}}};
  outcome.drawing.lights = {{{}, {1, 1, 1}, 100}};
  show(outcome);
  EXPECT_THAT(models_in(0), ::testing::ElementsAre("gun.md2", "box.md2"));
  EXPECT_THAT(models_in(1), ::testing::ElementsAre("box.md2", "body.md2"));
  EXPECT_EQ(renderer.scenes[1].viewport, (Rect{1200, 20, 80, 100}));
  ASSERT_THAT(models_in(2), ::testing::ElementsAre("own.md2"));
  const Scene& last = renderer.scenes[2];
  EXPECT_TRUE(last.entities[0].additive);
  EXPECT_EQ(last.entities[0].flags, kRenderTranslucent | kRenderDepthHack);
  EXPECT_EQ(last.flags, kViewNoWorld);
  EXPECT_EQ(last.lights.size(), 1U);
}

TEST_F(Showing, AnEntityThatTheModuleDrawsIsNotDrawnTwice) {
  Outcome outcome;
  outcome.drawing.views = {{0, 0, 640, 360, {}, {}, 90, 60, View::kWorld | View::kEntities}};
  performer.overrides.replaced.insert(30);
  show(outcome);
  EXPECT_THAT(models_in(0), ::testing::IsEmpty());
}

TEST_F(Showing, SoundsParticlesAndStylesReachTheWorld) {
  Outcome outcome;
  outcome.deeds = {deed::Sound{"a.wav", {1, 2, 3}, 7, 1, 1, 1}, deed::Sound{"b.wav", {}, 0, 0, 1, 1, true},
                   deed::LightStyle{3, "a"}, deed::Particles{ParticleEffect::kPlain, {}, {}, 25, 73}};
  outcome.listener = {{4, 5, 6}, {0, 1, 0}};
  outcome.drawing.views = {{0, 0, 640, 360, {}, {}, 90, 60, View::kWorld}};
  show(outcome);
  ASSERT_EQ(audio.played.size(), 1U);
  EXPECT_EQ(audio.names[audio.played[0].sound], "a.wav");
  EXPECT_EQ(audio.loops.size(), 1U);
  EXPECT_EQ(audio.listener.origin, (Vec3{4, 5, 6}));
  EXPECT_EQ(renderer.scenes[0].light_styles[3], 0);
  EXPECT_EQ(renderer.scenes[0].particles.size(), 25U);
}

TEST_F(Showing, ManyAssetsAreLoadedOverSeveralTurns) {
  Outcome outcome;
  for (std::uint32_t i = 0; i < 30; i++) {
    outcome.deeds.emplace_back(deed::AddPicture{fmt::format("{}.pcx", i)});
    outcome.drawing.flats.push_back({Drawing::Flat::Kind::kPicture, 0, 0, 9, 9, ~0U, i});
  }
  show(outcome);
  EXPECT_EQ(canvas.batches().size(), 24U);
  outcome.deeds.clear();
  canvas.clear();
  show(outcome);
  EXPECT_EQ(canvas.batches().size(), 30U);
}

TEST_F(Showing, TheScreenIsCoveredOnlySoManyTimes) {
  Outcome outcome;
  outcome.drawing.flats.resize(1000, {Drawing::Flat::Kind::kFill, 9999, 9999, -99999, -99999, ~0U});
  show(outcome);
  EXPECT_EQ(canvas.vertices().size(), 6 * DrawingPainter::kMostCoats);
}

TEST(ModuleInbox, GivesBackAllThatAFailedModuleHeld) {
  ModuleInbox inbox;
  inbox.listen_for(~0ULL);
  EXPECT_FALSE(inbox.offer(svc::StuffText{"echo a; CHANGING\n"}));
  EXPECT_TRUE(inbox.offer(svc::StuffText{"echo b\n"}));
  EXPECT_TRUE(inbox.offer(KeyEvent{Key::kSpace}));
  EXPECT_FALSE(inbox.offer(KeyEvent{Key::kEnter, false}));
  EXPECT_EQ(inbox.hand_over().size(), 2U);
  EXPECT_TRUE(inbox.offer(svc::Print{PrintLevel::kHigh, "half"}));
  inbox.give_up_on_keys();
  EXPECT_EQ(inbox.take_declined_keys().size(), 1U);
  EXPECT_THAT(inbox.abandon(), ::testing::ElementsAre(::testing::Field(&ModuleText::letters, "echo b\n"),
                                                      ::testing::Field(&ModuleText::letters, "half")));
  EXPECT_THAT(inbox.take_declined_keys(), ::testing::IsEmpty());
  EXPECT_FALSE(inbox.offer(svc::CenterPrint{"c"}));
}

}  // namespace
}  // namespace bulkhead::testing
