#include "host/server/match/loader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "host/server/match/loading_steps.h"
#include "host/server/saves/savegame.h"
#include "host/server/saves/work_folder.h"

namespace bulkhead {

Loader::Loader(Services& services, Match& match, Roster& roster, Launcher& launcher)
    : services_(services),
      match_(match),
      roster_(roster),
      launcher_(launcher),
      no_reload_(services.cvars.declare(
          {.name = "sv_noreload",
           .initial = "0",
           .help =
               "Whether a level of a campaign starts afresh when it is returned to, and not as it was left.",
           .mod = ModAccess::kWrite})) {}

void Loader::enter(Stage stage, std::vector<Input> inputs) {
  stage_ = stage;
  match_.phase = Match::Phase::kLoading;
  for (Input& input : inputs) match_.tell(std::move(input));
  match_.send_step(services_.settings.game_load_timeout);
}

// The level is in the unit again once the mod has written it.
void Loader::change_level(bool new_unit) {
  new_unit_ = new_unit;
  roster_.leave_level();
  const std::string file = level_file(match_.level->file->name);
  match_.unit.erase(file);
  enter(Stage::kLeaving, {{input::WriteLevel{path_for_mod(*match_.plan.mod, file)}}});
}

void Loader::shut_down() {
  roster_.leave_level();
  enter(Stage::kShuttingDown, {{input::Shutdown{}}});
}

// After a fault, the build may be another than the save's, and the rules those of a later order.
void Loader::drop_unsuitable_save() {
  const auto suits = [&](const Savegame& save) {
    return stamp_of(save.library, save.placement) == stamp_of(*match_.plan.mod) &&
           save.label.slots == roster_.size() && !services_.settings.deathmatch.is_on();
  };
  if (match_.plan.save && !suits(*match_.plan.save)) match_.plan.save.reset();
}

Status Loader::boot() {
  abandon();
  const Mod& mod = *match_.plan.mod;
  drop_unsuitable_save();
  if (match_.plan.save) match_.unit = match_.plan.save->unit;
  if (!services_.settings.deathmatch.is_on()) clear_work_folder(mod.files->folders());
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
  enter(Stage::kBooting, inputs_to_boot(match_.plan, roster_.size()));
  return kOk;
}

void Loader::abandon() {
  stage_ = Stage::kIdle;
  match_.game.reset();
  if (match_.playing()) match_.phase = Match::Phase::kLoading;
  match_.unit.clear();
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
      if (new_unit_) match_.unit.clear();
      spawn();
      break;
    case Stage::kBooting:
      if (const int wanted = settings.maxclients.integer(); wanted != roster_.size()) {
        services_.cvars.force(settings.maxclients, std::to_string(roster_.size()));
        return fail("changed maxclients from {} to {}; set it to {} before `map`", roster_.size(), wanted,
                    wanted);
      }
      match_.features = {settings.game_features.integer()};
      settle_frame_rate();
      announce_layers();
      spawn();
      break;
    case Stage::kSpawning:
      match_.read_snapshot();
      match_.level->make_baselines();
      if (const Visit* visit = recall_visit()) {
        restore(*visit);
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

// The admin's wish is kept for the next mod.
void Loader::settle_frame_rate() {
  const Cvar& fps = services_.settings.fps;
  if (fps.integer() != kUsualFps && !match_.features.has(Feature::kVariableFps)) {
    const std::string wish = fps.latched.value_or(fps.value);
    services_.log.line("sv_fps is {} for this mod, which does not say that it can run at {}", kUsualFps,
                       fps.value);
    services_.cvars.force(fps, std::to_string(kUsualFps));
    std::ignore = services_.cvars.set(Rights::kLocal, fps.name, wish);
  }
  match_.frame_divisor = std::clamp(fps.integer(), kUsualFps, kMostFps) / kUsualFps;
  match_.clock.set_frame_time(GameClock::kFrame / match_.frame_divisor);
}

void Loader::announce_layers() {
  const std::vector<std::string> layers = match_.game->confinement().layers;
  if (std::exchange(layers_, layers) != layers) services_.log.line("Sandbox: {}", fmt::join(layers, ", "));
}

void Loader::spawn() {
  const Settings& settings = services_.settings;
  const float air_accelerate = settings.deathmatch.is_on() ? settings.air_accelerate.number() : 0;
  const Plan& plan = match_.plan;
  Level& level = *(match_.level = std::make_unique<Level>(plan.map, roster_.size(), air_accelerate));
  level.frame_divisor = match_.frame_divisor;
  level.spawned_in_frame = match_.game->frame();
  if (plan.save) level.awaited = plan.save->players;
  level.has_bodies = plan.resumes_play() && !std::ranges::all_of(level.awaited, &std::string::empty);
  enter(Stage::kSpawning, inputs_to_spawn(plan, level, air_accelerate));
}

// Null if the level is to start afresh. A mod that cannot read its file would cost the players all they
// carry.
const Visit* Loader::recall_visit() {
  const Plan& plan = match_.plan;
  const auto found = match_.unit.find(level_file(plan.map->name));
  if (found == match_.unit.end()) return nullptr;
  const Visit& visit = found->second;
  if (plan.save) return &visit;
  if (visit.map_checksum != plan.map->digest.get().checksum) {
    services_.log.line("{} starts afresh, since the map has changed", plan.map->name);
  } else if (visit.writer != stamp_of(*plan.mod) && !match_.features.has(Feature::kPortableSaves)) {
    services_.log.line("{} starts afresh, since it was left under another build of the mod", plan.map->name);
  } else if (!no_reload_.is_on()) {
    return &visit;
  }
  match_.unit.erase(found);
  return nullptr;
}

void Loader::restore(const Visit& visit) {
  match_.level->restore(visit);
  enter(Stage::kRestoring, inputs_to_restore(match_.plan, visit, match_.frame_divisor));
}

void Loader::begin_play() {
  stage_ = Stage::kIdle;
  match_.phase = Match::Phase::kPlaying;
  match_.clock.restart(services_.now);
  // The mod may have chosen the name. One of several words could take over the admin's line that has
  // $mapname.
  const std::string& name = match_.plan.map->name;
  services_.cvars.force(services_.settings.mapname, name,
                        requoted({{name}, ""}) == name ? Rights::kLocal : Rights::kMod);
  roster_.enter_level();
  for (Input& command : std::exchange(match_.postponed, {})) match_.ask(std::move(command));
}

}  // namespace bulkhead
