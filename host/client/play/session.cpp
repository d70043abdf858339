#include "host/client/play/session.h"

#include <utility>
#include "shared/base/overloaded.h"
#include "shared/base/text.h"

namespace bulkhead {

const Scene& Session::aim(Rect viewport) {
  stage_->view().aim(moment_, viewport, scene_);
  return scene_;
}

Scene& Session::compose(Rect viewport, const ViewOverrides& overrides) {
  stage_->view().compose(moment_, viewport, scene_, overrides);
  return scene_;
}

LoadingScreen Session::loading_screen() const {
  if (phase_ != Phase::kLoading) return {"Loading", "Waiting for the level"};
  return {level().title.substr(0, level().title.find('\n')), "Loading models and sounds", stage_->progress()};
}

void Session::renderer_changed() {
  if (!stage_) return;
  if (const Status loaded = stage_->reload(); !loaded) end(loaded.error().message);
}

void Session::leave_level() {
  facilities_.companion->level_left();
  phase_ = Phase::kWaiting;
  stage_.reset();
  facilities_.audio.stop_sounds();
}

void Session::begin_loading() {
  Result<std::unique_ptr<Stage>> stage = Stage::load(level(), facilities_);
  if (!stage) return end(stage.error().message);
  stage_ = std::move(*stage);
  phase_ = Phase::kLoading;
}

bool Session::go_on_loading() {
  if (phase_ != Phase::kLoading || stage_->load_some()) return false;
  phase_ = Phase::kPlaying;
  facilities_.hud.console().hide_recent(facilities_.now);
  return true;
}

void Session::end(std::string why) {
  if (!ending_) ending_ = std::move(why);
  leave_level();
}

Status Session::take(const ServerMessage& message, ByteView as_sent) {
  if (const auto* start = std::get_if<svc::LevelStart>(&message)) {
    if (Status started = start_level(*start); !started) return started;
  }
  show(message);
  on_message(message, as_sent);
  return kOk;
}

Status Session::start_level(const svc::LevelStart& start) {
  leave_level();
  const std::string_view game = start.game.empty() ? kBaseGame : start.game;
  if (equal_ignoring_case(game, facilities_.files.folders().game)) return kOk;
  // Each change reads the game's archives afresh.
  if (facilities_.now < std::exchange(game_settles_at_, facilities_.now + std::chrono::milliseconds(100))) {
    return fail("it changes the game too often");
  }
  Status selected = facilities_.files.select(game);
  clear_stage(facilities_);
  return selected;
}

void Session::show(const ServerMessage& message) {
  const auto to_view = [&](const auto& effect) {
    if (playing()) stage_->view().take(effect);
  };
  std::visit(Overloaded{[&](const svc::Print& text) { print(text); },
                        [&](const svc::CenterPrint& centre) {
                          if (!facilities_.companion->takes(message))
                            facilities_.hud.centre_print(centre.text, facilities_.now);
                        },
                        [&](const svc::Configstring& string) {
                          if (stage_) stage_->view().configstring_changed(string.index);
                        },
                        [&](const TempEntity& effect) { to_view(effect); },
                        [&](const svc::MuzzleFlash& flash) { to_view(flash); },
                        [&](const SoundStart& sound) { to_view(sound); }, [](const auto&) {}},
             message);
}

void Session::print(const svc::Print& print) {
  const bool chat = print.level == PrintLevel::kChat;
  if (!facilities_.companion->takes(print))
    facilities_.output.write_for_server(print.text, facilities_.now, chat);
  if (!chat) return;
  Audio& audio = facilities_.audio;
  audio.play({.sound = audio.sound("misc/talk.wav"), .channel = 1, .attenuation = 0});
}

void Session::frame_arrived() {
  if (stage_) stage_->view().frame_arrived();
  on_frame();
}

}  // namespace bulkhead
