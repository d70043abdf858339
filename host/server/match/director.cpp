#include "host/server/match/director.h"

#include <utility>

#include "host/server/match/take_over.h"
#include "host/server/saves/save_folder.h"
#include "host/server/saves/save_terms.h"

namespace bulkhead {

Director::Director(Services& services, Match& match, Roster& roster, Launcher& launcher, Orders& orders,
                   Reporter& reporter, std::function<void()> configure)
    : services_(services),
      match_(match),
      roster_(roster),
      orders_(orders),
      reporter_(reporter),
      configure_(std::move(configure)),
      loader_(services, match, roster, launcher) {}

bool Director::advance() {
  // A debugger may hold the mod for ever, and whoever asks for a stop has no more use for it.
  if (orders_.stop_is_next() && match_.debugger() != 0) loader_.abandon();
  if (loader_.stage() != Loader::Stage::kIdle || (match_.playing() && !match_.due_saves.empty())) {
    // Loading or saving may take a minute, and whoever asks for a stop will not wait so long.
    if (orders_.stop_is_next() && loader_.stage() != Loader::Stage::kShuttingDown) {
      match_.game->hurry(Settings::milliseconds(services_.settings.game_timeout));
    }
    return false;
  }
  if (match_.game && match_.game->busy()) return false;

  if (std::optional<Order> order = orders_.take()) {
    carry_out(std::move(*order));
  } else if (services_.now >= boot_at_) {
    boot();
  } else {
    return false;
  }
  return true;
}

void Director::carry_out(Order order) {
  if (order.kind == Order::Kind::kNewLevel && !match_.plan.mod) {
    return report(services_.log, order.asker,
                  order.plan.map->name + " was not loaded, since the game did not start");
  }
  const Order& current = current_.emplace(std::move(order));
  boot_at_ = kNever;
  policy_.forgive();
  if (match_.playing()) fallbacks_.remember(match_.plan);
  match_.interludes = current.request.interludes;
  // A server that starts by itself, as after a reboot, must not write over the campaign that was being
  // played.
  wants_autosave_ = !current.request.name.empty() &&
                    (current.kind == Order::Kind::kNewLevel || !services_.settings.is_dedicated());

  if (current.kind == Order::Kind::kStop) {
    if (match_.interludes.empty()) roster_.dismiss_all(current.farewell);
  } else {
    const MapFile& map = *current.plan.map;
    const std::string& next = current.request.next;
    services_.cvars.force(services_.settings.nextserver,
                          next.empty() ? "" : fmt::format("gamemap \"{}\"", next), Rights::kMod);
    services_.log.line("Loading {}", map.name);
    if (!map.entities_from.empty()) services_.log.line("Entities from {}", map.entities_from);
  }

  if (current.kind != Order::Kind::kNewLevel) return match_.game ? loader_.shut_down() : follow_shutdown();
  save_of_last_level_ = match_.plan.save;
  match_.plan = {match_.plan.mod, current.plan.map, current.plan.spawn_point};
  if (match_.game) return loader_.change_level(current.request.new_unit);
  boot_at_ = services_.now;
}

void Director::follow_shutdown() {
  if (current_->kind == Order::Kind::kStop) return stop();
  match_.phase = Match::Phase::kLoading;
  match_.plan = current_->plan;
  services_.cvars.apply_latched();
  services_.cvars.set_game_running(false);
  services_.cvars.policy().set_grants(match_.plan.mod->grants.console);
  configure_();
  if (match_.plan.save) take_cvars_of(*match_.plan.save);
  roster_.resize(settle_rules(services_));
  move_sockets();
  boot_at_ = services_.now;
}

void Director::take_cvars_of(const Savegame& save) {
  for (const auto& [name, value] : cvars_to_load(save, services_.cvars, services_.settings))
    std::ignore = services_.cvars.set(Rights::kMod, name, value);
}

void Director::move_sockets() {
  if (!services_.settings.wants_socket()) roster_.dismiss_guests("The server has closed to other players.");
  const Status moved = listen(services_);
  if (moved) return;
  if (services_.settings.is_dedicated()) return report(services_.log, current_->asker, moved.error().message);
  report(services_.log, current_->asker, "warning: " + moved.error().message);
  if (!services_.network.endpoint()) services_.notify("Nobody else can join: " + moved.error().message);
}

void Director::boot() {
  boot_at_ = kNever;
  services_.log.line("Starting {}", match_.plan.mod->file.where);
  if (const GameFolders& folders = match_.files().folders(); !folders.can_write_mod_data()) {
    services_.log.warn_once(
        fmt::format("{} cannot be written, so the mod can keep no files; set homedir to a folder that can",
                    folders.mod_data().string()));
  }
  if (const Status started = loader_.boot(); !started) {
    fail({"could not be started: " + started.error().message});
  }
}

void Director::step_completed() {
  const Loader::Stage stage = loader_.stage();
  if (const Status sound = loader_.step_completed(); !sound) {
    return fail({sound.error().message, Fault::Kind::kRefusal});
  }
  if (stage == Loader::Stage::kShuttingDown) return follow_shutdown();
  if (!match_.playing()) return;
  const bool fell_back = std::exchange(fell_back_, false);
  reporter_.close(
      fell_back ? 5 : 4,
      fmt::format("{} {} in a fresh process", fell_back ? "went back to" : "started", match_.plan.map->name));
  report(services_.log, current_ ? current_->asker : nullptr, "Playing " + match_.plan.map->name);
  if (std::exchange(wants_autosave_, false) && current_ && match_.is_campaign())
    match_.due_saves.push_front({std::string(kAutosaveName), true, current_->asker});
  current_.reset();
  save_of_last_level_.reset();
}

void Director::tell_asker(const std::string& line) const {
  if (current_) pass_on(current_->asker, line);
}

// For what is no crash of the mod's, and gets no report.
void Director::fail(const Fault& fault) {
  services_.log.write(fault.last_prints);
  report(services_.log, current_ ? current_->asker : nullptr,
         fmt::format("{} {}", match_.plan.mod->file.where, fault.how));
  abandon(fault);
}

void Director::handle_failure(const Fault& fault) {
  if (fault.kind == Fault::Kind::kRefusal) return fail(fault);
  abandon(fault);
}

void Director::abandon(const Fault& fault) {
  const Loader::Stage stage = loader_.stage();
  const bool loading = !match_.playing();
  const int frames = loading ? 0 : match_.level->frame / match_.level->frame_divisor;
  last_failure_ = fmt::format("{} {}", match_.plan.mod->file.where, fault.describe());
  loader_.abandon();
  boot_at_ = services_.now;
  // The old level's last moments failed, which says nothing against the new one.
  if (stage == Loader::Stage::kShuttingDown) return follow_shutdown();
  wants_autosave_ = false;
  // The players then carry what they had on entering that level.
  if (stage == Loader::Stage::kLeaving && save_of_last_level_ && save_of_last_level_->label.autosave)
    match_.plan.save = save_of_last_level_;
  if (stage == Loader::Stage::kLeaving || orders_.stop_is_next()) return;
  if (fault.kind == Fault::Kind::kRefusal && fallbacks_.empty()) {
    tell_of_failed_order();
    return stop();
  }

  // Nor does what a player or another process brought about.
  const Input* input = fault.input();
  const bool outside = fault.kind == Fault::Kind::kOutside;
  const bool provoked = outside || (input != nullptr && !input->is<input::RunFrame>());
  start_again({loading && !outside, provoked, input != nullptr && input->client ? frames + 1 : frames, false},
              stage <= Loader::Stage::kBooting && loading);
}

void Director::give_up_level() {
  services_.log.line("No player can enter {}", match_.plan.map->name);
  services_.note_failed_map(fmt::format("No player can enter {}; it may have no start for this kind of game",
                                        match_.plan.map->name));
  loader_.abandon();
  boot_at_ = services_.now;
  start_again({true, false, 0, false}, false);
}

void Director::start_again(RestartPolicy::Circumstances fault, bool build_is_to_blame) {
  fault.has_fallback = !fallbacks_.empty();
  const RestartPolicy::Decision decision = policy_.decide(fault, services_.now);
  const bool is_hopeless = decision.delay > Duration::zero();
  if (decision.fall_back || is_hopeless) tell_of_failed_order();
  // Whoever asked is there to try something else, and would only wait at a loading screen.
  if (is_hopeless && current_ && !services_.settings.is_dedicated()) return stop();
  if (decision.fall_back) {
    match_.plan = fallbacks_.take(match_.plan, build_is_to_blame);
  } else if (is_hopeless) {
    match_.plan.save.reset();  // It may hold what makes the mod fail.
  }
  loader_.drop_unsuitable_save();
  fell_back_ = fell_back_ || decision.fall_back;

  const std::string what = fmt::format("{} {}",
                                       match_.plan.save     ? "Going back to the save of"
                                       : decision.fall_back ? "Going back to"
                                                            : "Restarting",
                                       match_.plan.map->name);
  const std::string notice = fmt::format("The game failed. {}{}.", what, is_hopeless ? " shortly" : "");
  roster_.announce(notice + "\n");
  services_.notify(notice);
  if (!is_hopeless) return services_.log.line("{} in a fresh process", what);

  reporter_.close(6, "nothing works, so the server holds its players and tries again later");
  services_.log.line("{} in {:g} s; `map` or `killserver` ends the attempts", what,
                     std::chrono::duration<double>(decision.delay).count());
  boot_at_ += decision.delay;
  current_.reset();
  match_.postponed.clear();
}

void Director::tell_of_failed_order() const {
  if (current_)
    services_.note_failed_map(
        fmt::format("{} could not be started: {}", match_.plan.map->name, last_failure_));
}

void Director::stop() {
  if (!current_ || current_->kind != Order::Kind::kStop) match_.interludes.clear();
  if (match_.interludes.empty()) roster_.dismiss_all("The game could not be started.");
  match_.stop();
  if (match_.in_interlude()) show_ending();
  fallbacks_ = {};
  fell_back_ = false;
  reporter_.close(0, "the game has stopped");
  current_.reset();
  boot_at_ = kNever;
}

// There is no mod, and there may have been none to say in whose folder clients find the interludes.
void Director::show_ending() {
  const GameFolders folders = services_.settings.next_folders();
  services_.cvars.force(services_.settings.gamedir, folders.is_base_game() ? "" : folders.game);
  roster_.enter_ending();
}

}  // namespace bulkhead
