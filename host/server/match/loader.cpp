#include "host/server/match/loader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kSettlingFrames = 2;  // Items drop to the floor and doors find their teams.
constexpr int kFramesAway = 100;    // What passes in a level while the players are in another.

}  // namespace

void Loader::enter(Stage stage) {
  stage_ = stage;
  match_.phase = Match::Phase::kLoading;
  match_.send_step(services_.settings.game_load_timeout);
}

std::string Loader::save_path(const std::string& map) const {
  std::string name = to_lower(map);
  std::ranges::replace(name, '/', '_');
  return fmt::format("{}/save/current/{}.sav", match_.plan.mod->full_gamedir(), name);
}

void Loader::change_level(bool new_unit) {
  new_unit_ = new_unit;
  roster_.leave_level();
  match_.tell({input::WriteLevel{save_path(match_.level->file->name)}});
  enter(Stage::kLeaving);
}

void Loader::shut_down() {
  roster_.leave_level();
  match_.tell({input::Shutdown{}});
  enter(Stage::kShuttingDown);
}

Status Loader::boot() {
  abandon();
  const Mod& mod = *match_.plan.mod;
  Result<std::unique_ptr<GameSession>> game = launcher_.start_session(mod, services_.settings);
  if (!game) return game.error();

  const Settings& settings = services_.settings;
  CvarTable& cvars = services_.cvars;
  if (settings.game.value != mod.game)
    cvars.force(settings.game, mod.game);  // It has gone back to an earlier mod.
  cvars.force(settings.basedir, mod.files->folders().basedir.string());
  cvars.force(settings.gamedir, mod.gamedir());
  cvars.force(settings.fs_gamedir, mod.full_gamedir());
  cvars.force(settings.game_features, "0");
  cvars.set_game_running(true);
  cvars.policy().set_grants(mod.grants.console);
  cvars.mark_all_changed();

  match_.game = std::move(*game);
  match_.tell({input::Init{roster_.size()}});
  enter(Stage::kBooting);
  return kOk;
}

void Loader::abandon() {
  stage_ = Stage::kIdle;
  match_.game.reset();
  if (match_.playing()) match_.phase = Match::Phase::kLoading;
  visited_.clear();
  roster_.leave_level();
  roster_.leave_game();
}

Status Loader::step_completed() {
  const Settings& settings = services_.settings;
  switch (stage_) {
    case Stage::kIdle:
      break;
    case Stage::kShuttingDown:
      abandon();
      break;
    case Stage::kLeaving:
      if (const std::string& left = match_.level->file->name; !settings.deathmatch.is_on()) {
        visited_[to_lower(left)] = match_.level->save(save_path(left));
      }
      if (new_unit_) visited_.clear();
      spawn();
      break;
    case Stage::kBooting:
      if (const int wanted = settings.maxclients.integer(); wanted != roster_.size()) {
        services_.cvars.force(settings.maxclients, std::to_string(roster_.size()));
        return fail("changed maxclients from {} to {}; set it to {} before `map`", roster_.size(), wanted,
                    wanted);
      }
      match_.features = {settings.game_features.integer()};
      announce_layers();
      spawn();
      break;
    case Stage::kSpawning:
      match_.read_snapshot();
      match_.level->make_baselines();
      if (auto saved = visited_.extract(to_lower(match_.plan.map->name))) {
        restore(std::move(saved.mapped()));
      } else {
        begin_play();
      }
      break;
    case Stage::kRestoring:
      match_.read_snapshot();
      begin_play();
      break;
  }
  return kOk;
}

void Loader::announce_layers() {
  const std::vector<std::string> layers = match_.game->confinement().layers;
  if (std::exchange(layers_, layers) != layers) services_.log.line("Sandbox: {}", fmt::join(layers, ", "));
}

void Loader::spawn() {
  const Settings& settings = services_.settings;
  const float air_accelerate = settings.deathmatch.is_on() ? settings.air_accelerate.number() : 0;
  const MapFile& map = *match_.plan.map;
  match_.level = std::make_unique<Level>(match_.plan.map, roster_.size(), air_accelerate);
  match_.tell({input::SpawnEntities{map.name, map.bsp, map.entities, match_.plan.spawn_point,
                                    match_.level->list_configstrings(), air_accelerate}});
  for (int i = 0; i < kSettlingFrames; i++) match_.tell({input::RunFrame{}});
  match_.tell({input::MarkBaselines{}});
  enter(Stage::kSpawning);
}

void Loader::restore(input::ReadLevel saved) {
  match_.level->restore(saved);
  match_.tell({std::move(saved)});
  for (int i = 0; i < kFramesAway; i++) match_.tell({input::RunFrame{}});
  enter(Stage::kRestoring);
}

void Loader::begin_play() {
  stage_ = Stage::kIdle;
  match_.phase = Match::Phase::kPlaying;
  match_.clock.restart(services_.now);
  services_.cvars.force(services_.settings.mapname, match_.plan.map->name);
  roster_.enter_level();
  for (Input& command : std::exchange(match_.postponed, {})) match_.ask(std::move(command));
}

}  // namespace bulkhead
