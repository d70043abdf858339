#include "host/server/match/director.h"

#include <utility>

#include "host/server/match/take_over.h"

namespace bulkhead {
namespace {

using Stage = Loader::Stage;

// A client begins, moves and sends its userinfo after each restart without its player lifting a finger. One
// that makes the mod fail in those this often, with no longer a pause than this, would keep the match from
// ever going on.
constexpr int kFaultsToBeTurnedAway = 3;
constexpr Duration kFaultsForgottenAfter = std::chrono::seconds(30);

}  // namespace

Director::Director(Services& services, Match& match, Roster& roster, Launcher& launcher, Orders& orders,
                   std::function<void()> configure)
    : services_(services),
      match_(match),
      roster_(roster),
      orders_(orders),
      configure_(std::move(configure)),
      loader_(services, match, roster, launcher) {}

bool Director::advance() {
  if (loader_.stage() != Stage::kIdle) {
    // Loading may take a minute, and whoever asks for a stop is not waiting for the level.
    if (orders_.stop_is_next() && loader_.stage() != Stage::kShuttingDown) {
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
  if (match_.playing()) fallback_ = match_.plan;

  if (current.kind == Order::Kind::kStop) {
    roster_.dismiss_all(current.farewell);
  } else {
    const MapFile& map = *current.plan.map;
    const std::string& next = current.request.next;
    services_.cvars.force(services_.settings.nextserver,
                          next.empty() ? "" : fmt::format("gamemap \"{}\"", next));
    services_.log.line("Loading {}", map.name);
    if (!map.entities_from.empty()) services_.log.line("Entities from {}", map.entities_from);
  }

  if (current.kind != Order::Kind::kNewLevel) return match_.game ? loader_.shut_down() : follow_shutdown();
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
  roster_.resize(settle_rules(services_));
  if (const Status moved = listen(services_); !moved)
    report(services_.log, current_->asker, moved.error().message);
  boot_at_ = services_.now;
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
    handle_fault({"could not be started: " + started.error().message, false, std::nullopt, ""});
  }
}

void Director::step_completed() {
  const Stage stage = loader_.stage();
  if (const Status sound = loader_.step_completed(); !sound) {
    return handle_fault({sound.error().message, true, std::nullopt, ""});
  }
  if (stage == Stage::kShuttingDown) return follow_shutdown();
  if (!match_.playing()) return;
  report(services_.log, current_ ? current_->asker : nullptr, "Playing " + match_.plan.map->name);
  current_.reset();
}

void Director::handle_fault(const Fault& fault) {
  std::string line = fmt::format("{} {}", match_.plan.mod->file.where, fault.how);
  if (!fault.refused) line = "game fault: " + line;
  if (!fault.refused && fault.input) line += " in " + fault.input->describe();
  const Client* client = fault.input && fault.input->client ? roster_.at(*fault.input->client) : nullptr;
  if (client != nullptr) line += " for " + client->name;
  services_.log.write(fault.last_prints);
  report(services_.log, current_ ? current_->asker : nullptr, line);

  if (client != nullptr) blame(*fault.input);
  recover(fault);
}

void Director::blame(const Input& input) {
  if (input.is<input::ClientConnect>())
    return roster_.turn_away(*input.client, "The game failed while admitting you.");
  if (input.is<input::ClientCommand>() || input.is<input::ClientDisconnect>()) return;

  Client::Faults& faults = roster_.at(*input.client)->faults;
  const bool in_a_row = services_.now - faults.latest <= kFaultsForgottenAfter;
  faults = {in_a_row ? faults.count + 1 : 1, services_.now};
  if (faults.count >= kFaultsToBeTurnedAway)
    roster_.turn_away(*input.client, "The game keeps failing on your account.");
}

void Director::recover(const Fault& fault) {
  const Stage stage = loader_.stage();
  const bool loading = !match_.playing();
  const int frames = loading ? 0 : match_.level->frame;
  loader_.abandon();
  boot_at_ = services_.now;
  // The old level's last moments failed, which says nothing against the new one.
  if (stage == Stage::kShuttingDown) return follow_shutdown();
  if (stage == Stage::kLeaving || orders_.stop_is_next()) return;
  if (fault.refused && !fallback_) return stop();

  // Nor does what a player brought about.
  const bool by_player = fault.input && fault.input->client;
  const bool provoked = fault.input && !fault.input->is<input::RunFrame>();
  const RestartPolicy::Decision decision =
      policy_.decide({loading, provoked, by_player ? frames + 1 : frames, fallback_.has_value()});
  if (decision.fall_back) match_.plan = *std::exchange(fallback_, std::nullopt);

  const std::string what = (decision.fall_back ? "Going back to " : "Restarting ") + match_.plan.map->name;
  roster_.broadcast(PrintLevel::kHigh, fmt::format("The game failed. {}.\n", what));
  if (decision.delay == Duration::zero()) return services_.log.line("{} in a fresh process", what);

  services_.log.line("{} in {:g} s; `map` or `killserver` ends the attempts", what,
                     std::chrono::duration<double>(decision.delay).count());
  boot_at_ += decision.delay;
  current_.reset();
  match_.postponed.clear();
}

void Director::stop() {
  roster_.dismiss_all("The game could not be started.");
  match_.stop();
  fallback_.reset();
  current_.reset();
  boot_at_ = kNever;
}

}  // namespace bulkhead
