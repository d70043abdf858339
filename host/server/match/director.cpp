#include "host/server/match/director.h"

#include <algorithm>
#include <utility>

namespace bulkhead {
namespace {

constexpr int kDefaultClients = 8;
constexpr int kCoopClients = 4;

// The cvars as they will be once `mod` has taken over.
std::vector<Cvar> cvars_for(const Mod& mod, const Services& services) {
  std::vector<Cvar> cvars = services.cvars.share_all();
  for (Cvar& cvar : cvars) {
    cvar.value = std::exchange(cvar.latched, std::nullopt).value_or(cvar.value);
    if (cvar.name == services.settings.gamedir.name) cvar.value = mod.gamedir();
    if (cvar.name == services.settings.fs_gamedir.name) cvar.value = mod.full_gamedir();
  }
  return cvars;
}

}  // namespace

Director::Director(Services& services, Match& match, Roster& roster, Launcher& launcher,
                   std::function<void()> configure)
    : services_(services),
      match_(match),
      roster_(roster),
      launcher_(launcher),
      configure_(std::move(configure)),
      loader_(services, match, roster, launcher) {}

Status Director::order_map(std::string_view request, Start start, CommandBuffer::Hold asker) {
  has_had_orders_ = true;
  Result<MapRequest> parsed = MapRequest::parse(request);
  if (!parsed) return fail("{}{}", parsed.error().message, still_running());
  Order order{{}, std::move(*parsed), "", std::move(asker)};
  if (const Status read = read_plan(order, plan_.mod ? start : Start::kFresh); !read) {
    return fail("{}{}", read.error().message, still_running());
  }
  orders_.push_back(std::move(order));
  return kOk;
}

Status Director::read_plan(Order& order, Start start) {
  const Settings& settings = services_.settings;
  const auto files = start == Start::kFresh ? match_.index_next_files() : plan_.mod->files;
  const auto map = MapFile::load(*files, order.request.name, settings.map_override_path.value);
  if (!map) return map.error();
  order.plan = {nullptr, *map, order.request.spawn_point};
  if (start == Start::kKeepGame) return kOk;

  const auto mod = Mod::read(files, settings.game.latched.value_or(settings.game.value));
  if (!mod) return mod.error();
  order.plan.mod = *mod;
  return listen();
}

void Director::order_stop(std::string farewell, CommandBuffer::Hold asker) {
  trial_.reset();
  orders_.clear();
  orders_.push_back({{}, {}, std::move(farewell), std::move(asker)});
  // A mod that is loading may take a minute, and has no match to wind up.
  if (!match_.playing() && loader_.stage() != Loader::Stage::kShuttingDown) loader_.abandon();
}

Status Director::listen() {
  const Network::Endpoint endpoint = services_.settings.next_endpoint();
  if (services_.network.listens_on(endpoint)) return kOk;
  if (Status opened = services_.network.listen(endpoint); !opened) return opened;
  for (const Address& address : services_.network.addresses())
    services_.log.line("Listening on {}", address.text());
  return kOk;
}

bool Director::advance() {
  if (trial_) trial_->check_deadline(services_.now);
  if (trial_ || loader_.stage() != Loader::Stage::kIdle) return false;
  if (orders_.empty()) {
    if (services_.now < retry_at_) return false;
    boot();
    return true;
  }

  Order& order = orders_.front();
  if (match_.playing() && order.plan.mod && !order.tried && !order.plan.mod->same_build(*plan_.mod)) {
    start_trial(order);
    return true;
  }
  if (match_.game && match_.game->busy()) return false;
  Order taken = std::move(order);
  orders_.pop_front();
  carry_out(std::move(taken));
  return true;
}

Time Director::deadline() const { return std::min(retry_at_, trial_ ? trial_->deadline() : kNever); }

void Director::start_trial(Order& order) {
  order.tried = true;
  Result<std::unique_ptr<Supervisor>> process = launcher_.start(*order.plan.mod);
  if (!process) {
    report(order.asker, process.error().message + still_running());
    return orders_.pop_front();
  }
  trial_ = std::move(*process);
  trial_->send(cvars_for(*order.plan.mod, services_), services_.now,
               Settings::milliseconds(services_.settings.game_load_timeout));
}

void Director::handle_trial(const GameEvent& event) {
  if (!trial_ || event.process != trial_->id()) return;
  const Supervisor::Outcome outcome = trial_->handle(event);
  if (std::holds_alternative<std::monostate>(outcome)) return;
  trial_.reset();
  if (const auto* fault = std::get_if<Fault>(&outcome)) {
    const Order& order = orders_.front();
    services_.log.write(fault->last_prints);
    report(order.asker, fmt::format("{} {}{}", order.plan.mod->file.where, fault->how, still_running()));
    orders_.pop_front();
  }
}

void Director::carry_out(Order order) {
  current_ = std::move(order);
  retry_at_ = kNever;
  policy_.forgive();
  if (match_.playing()) fallback_ = plan_;

  Plan plan = current_->plan;
  if (!plan.map) roster_.dismiss_all(current_->farewell);
  const bool keeps_game = plan.map && !plan.mod;
  if (keeps_game && !plan_.mod) return current_.reset();  // The game that it was to keep could not start.
  if (plan.map) {
    const std::string& next = current_->request.next;
    services_.cvars.force(services_.settings.nextserver,
                          next.empty() ? "" : fmt::format("gamemap \"{}\"", next));
    services_.log.line("Loading {}", plan.map->name);
    if (!plan.map->entities_from.empty()) services_.log.line("Entities from {}", plan.map->entities_from);
  }

  if (!keeps_game) return match_.game ? loader_.shut_down() : follow_shutdown();
  plan.mod = plan_.mod;
  plan_ = plan;
  match_.game ? loader_.change_level(plan, current_->request.new_unit) : boot();
}

void Director::follow_shutdown() {
  if (!current_->plan.map) return stop();
  plan_ = current_->plan;
  apply_settings();
  boot();
}

void Director::apply_settings() {
  const Settings& settings = services_.settings;
  CvarTable& cvars = services_.cvars;
  cvars.apply_latched();
  cvars.set_game_running(false);
  match_.phase = Match::Phase::kLoading;
  match_.use_files(plan_.mod->files);
  configure_();

  const bool coop = settings.coop.is_on();
  if (coop == settings.deathmatch.is_on()) cvars.force(settings.deathmatch, coop ? "0" : "1");
  int clients = std::min(settings.maxclients.integer(), coop ? kCoopClients : kMaxClients);
  if (clients <= 1) clients = coop ? kCoopClients : kDefaultClients;
  if (settings.maxclients.value != std::to_string(clients)) {
    services_.log.line("maxclients cannot be \"{}\", so it is {}", settings.maxclients.value, clients);
  }
  cvars.force(settings.maxclients, std::to_string(clients));
  roster_.resize(clients);
}

void Director::boot() {
  retry_at_ = kNever;
  const Cvar& game = services_.settings.game;
  if (game.value != plan_.mod->game) services_.cvars.force(game, plan_.mod->game);
  services_.log.line("Starting {}", plan_.mod->file.where);
  if (const Status started = loader_.boot(plan_); !started) {
    handle_fault({"could not be started: " + started.error().message, false, std::nullopt, ""});
  }
}

void Director::step_completed() {
  const Loader::Stage stage = loader_.stage();
  if (stage == Loader::Stage::kIdle) return;
  if (const Status sound = loader_.step_completed(); !sound) {
    return handle_fault({sound.error().message, true, std::nullopt, ""});
  }
  if (stage == Loader::Stage::kShuttingDown) return follow_shutdown();
  if (!match_.playing()) return;
  services_.log.line("Playing {}", plan_.map->name);
  current_.reset();
}

void Director::handle_fault(const Fault& fault) {
  services_.log.write(fault.last_prints);
  const std::optional<Input>& input = fault.input;
  const Client* client = input && input->client ? roster_.at(*input->client) : nullptr;
  report(current_ ? current_->asker : nullptr,
         fmt::format("{}{} {}{}{}", fault.refused ? "" : "game fault: ", plan_.mod->file.where, fault.how,
                     input && !fault.refused ? " in " + input->describe() : "",
                     client != nullptr ? " for " + client->name : ""));
  if (client != nullptr && input->is<input::ClientConnect>()) {
    roster_.turn_away(*input->client, "The game failed while admitting you.");
  }
  recover(fault, loader_.stage());
}

void Director::recover(const Fault& fault, Loader::Stage stage) {
  const bool loading = !match_.playing();
  const int frames = loading ? 0 : match_.level->frame;
  loader_.abandon();
  // The old level's last moments failed, which says nothing against the new one.
  if (stage == Loader::Stage::kShuttingDown) return follow_shutdown();
  if (stage == Loader::Stage::kLeaving) return boot();
  if (fault.refused && !fallback_) return stop();

  const bool provoked = fault.input && !fault.input->is<input::RunFrame>();
  const RestartPolicy::Decision decision = policy_.decide({loading, provoked, frames, fallback_.has_value()});
  if (decision.fall_back) plan_ = *std::exchange(fallback_, std::nullopt);
  const std::string what =
      fmt::format("{} {}", decision.fall_back ? "Going back to" : "Restarting", plan_.map->name);
  retry_at_ = services_.now + decision.delay;
  if (decision.delay == Duration::zero()) {
    services_.log.line("{} in a fresh process", what);
  } else {
    services_.log.line("{} in {:g} s; `map` or `killserver` ends the attempts", what,
                       std::chrono::duration<double>(decision.delay).count());
    current_.reset();
    match_.postponed.clear();
  }
  roster_.broadcast(PrintLevel::kHigh, fmt::format("The game failed. {}.\n", what));
}

void Director::stop() {
  roster_.dismiss_all("The game could not be started.");
  match_.phase = Match::Phase::kStopped;
  match_.level.reset();
  match_.postponed.clear();
  plan_ = {};
  fallback_.reset();
  current_.reset();
  services_.cvars.apply_latched();
  services_.cvars.set_game_running(false);
  services_.cvars.force(services_.settings.mapname, "");
}

void Director::report(const CommandBuffer::Hold& asker, const std::string& text) {
  services_.log.line("{}", text);
  if (asker && !asker->reads_log) asker->print(text + "\n");
}

std::string Director::still_running() const {
  return match_.playing() ? "; still running " + plan_.map->name : "";
}

}  // namespace bulkhead
