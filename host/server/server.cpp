#include "host/server/server.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "host/server/admin/commands.h"
#include "host/server/effects.h"
#include "host/server/match/take_over.h"
#include "shared/base/overloaded.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

// Housekeeping follows each frame. These are for when frames do not come.
constexpr Duration kFrameOverdue = std::chrono::milliseconds(150);
constexpr Duration kHousekeepingInterval = std::chrono::milliseconds(100);
constexpr Duration kHousekeepingDelayInSleep = std::chrono::minutes(1);

}  // namespace

Server::Server(EventLoop& loop, Log& log, const Places& places, const Entropy& entropy,
               LocalPlayer* local_player)
    : log_(log),
      tape_(loop.tape()),
      places_(places),
      settings_(console_.cvars(), local_player != nullptr ? ServerKind::kListen : ServerKind::kDedicated),
      network_(loop),
      launcher_(loop, places.game_process, entropy.for_mods),
      masters_(loop, console_, services_, roster_, [this] { return lobby_.status(); }),
      lobby_(services_, match_, roster_, access_, entropy.secret,
             [this](const Address& from, std::string_view command) {
               dormancy_.stir();
               if (!quitting_with_) remote_.submit(from, command);
             }) {
  declare_match_commands(console_, services_, match_, orders_, director_);
  declare_player_commands(console_, services_, match_, roster_);
  declare_file_commands(console_, match_);
  declare_status_command(console_, services_, match_, reporter_);
  declare_debug_commands(console_, match_, roster_, launcher_);
  declare_reload_commands(console_, settings_, match_, reloader_);
  if (local_player != nullptr) {
    services_.local_player = local_player;
    network_.set_loopback([local_player](ByteView packet) { local_player->receive(packet); });
    listen_rules_.emplace(console_, services_, match_, roster_, orders_);
    console_.cvars().let_choices_outrank_autoexec();
    // A player's autoexec.cfg is mostly for the client, which runs it too and knows what is unknown to both.
    console_.set_router([this](const Invocation& call) {
      const std::string name = to_lower(call.words[0]);
      const bool for_client = &call.buffer == &config_commands_ &&
                              (!console_.knows(call.words[0]) || name == "map" || name == "gamemap");
      return for_client ? std::optional<Status>(kOk) : std::nullopt;
    });
    return;  // `quit` is the player's program's.
  }
  network_.allow_simulation(console_.cvars());
  console_.declare({.name = "quit",
                    .help = "Disconnects everyone, shuts the mod down and exits.",
                    .for_mods = false,
                    .run = [this](const Invocation& call) -> Status {
                      quit(EXIT_SUCCESS, call.buffer.hold());
                      return kOk;
                    }});
}

Status Server::start(const CommandLine& line) {
  if (settings_.is_dedicated()) log_.line("{}", settings_.version.value);
  return start_up_.begin(line, places_, typed_commands_);
}

void Server::handle(const Event& event) {
  services_.now = event.time;
  std::visit(
      Overloaded{
          [](const ClockEvent&) {}, [&](const LookupEvent& found) { masters_.take_address(found); },
          [&](const PacketEvent& packet) { handle_packet(packet); },
          [&](const GameEvent& game) { handle_game(game); },
          [&](const ConsoleEvent& typed) {
            dormancy_.stir();
            if (!typed_commands_.append({.text = typed.line, .rights = typed.rights, .single = typed.single}))
              log_.warn_once("too many commands are waiting; some were dropped");
          },
          [&](const SignalEvent& signal) {
            log_.line("Stopping for SIG{}", sigabbrev_np(signal.number));
            if (quitting_with_) exit_status_ = EXIT_FAILURE;  // Asked twice, it waits for nothing.
            quit(EXIT_SUCCESS, nullptr);
          }},
      event.what);
  if (!event.is_packet_among_more() || remote_.busy()) advance(event.is_followed);
}

void Server::run_for_level(Script script) {
  level_commands_.clear();
  std::ignore = level_commands_.append(std::move(script));  // An empty buffer has room for any cvar's value.
}

void Server::handle_packet(const PacketEvent& packet) {
  const std::string_view text = as_text(packet.data);
  if (!text.starts_with(kConnectionless)) return reader_.read(packet);
  const std::string_view request = text.substr(kConnectionless.size());
  if (!masters_.take_packet(packet.from, request)) lobby_.read(packet.from, request);
}

void Server::handle_game(const GameEvent& event) {
  if (reporter_.handle(event)) return;
  if (const auto* said = std::get_if<GameEvent::Said>(&event.what))
    log_.write_for_mod(said->text, services_.now);
  if (const auto* denied = std::get_if<GameEvent::Denied>(&event.what)) {
    log_.line("sandbox: {}", denied->notice);
    vitals_.note_denial();
  }
  if (!match_.game || event.process != match_.game->id()) return orders_.handle(event);

  GameSession::News news = match_.game->handle(event, services_.now);
  if (news.incident) report_incident(std::move(*news.incident));
  if (news.step) news.recovery ? finish_recovery(*news.recovery, *news.step) : finish_step(*news.step);
  if (news.failure) {
    mod_commands_.clear();  // They were meant for a game that is gone.
    if (news.failure->input() != nullptr && news.failure->kind != Fault::Kind::kOutside)
      aftermath_.blame(*news.failure->input());
    reloader_.note_failure(*news.failure);
    director_.handle_failure(*news.failure);
  }
}

void Server::report_incident(Incident incident) {
  dormancy_.stir();
  const std::shared_ptr<const Mod> culprit = reloader_.note_fault(incident.fault);
  if (incident.fault.is_verdict()) return;
  vitals_.note_fault(incident.fault);
  const Input* input = incident.fault.input();
  const CommandBuffer::Hold asker = input != nullptr ? input->asker() : nullptr;
  aftermath_.note(incident.fault);
  const std::string player = aftermath_.player_of(input);
  const std::string line = reporter_.open(std::move(incident), culprit, player);
  pass_on(asker, line);
  director_.tell_asker(line);
}

void Server::finish_recovery(const Recovery& recovery, const Step& step) {
  reloader_.note_recovery(recovery);
  extensions_.ask_for_all_again();
  const std::string remedy = aftermath_.describe(recovery);
  if (!aftermath_.settle(recovery) && match_.playing()) {
    mod_commands_.clear();
    reloader_.note_failure({"lets no player in"});
    return director_.give_up_level();
  }
  reporter_.close(recovery.rung, remedy, step.effects);
  // A rewind and a refused reload have notices of their own.
  if (!recovery.rewind && std::ranges::none_of(recovery.culprits, &Input::is<input::Reload>))
    services_.notify("The game failed and recovered: " + remedy);
  finish_step(step);
}

void Server::finish_step(const Step& step) {
  if (match_.dormant) dormancy_.stir();  // Such as the frame of a reload.
  apply_effects(step, services_, match_, roster_, mod_commands_);
  recorder_.note_step(step);
  roster_.for_each([](Client& client) { client.queued_inputs = 0; });
  vitals_.note_step(step, services_.now);
  saves_.note_step(step);
  if (step_watcher_) step_watcher_(step);
  if (!match_.playing()) return director_.step_completed();
  Level& level = *match_.level;
  level.entered = level.entered || std::ranges::any_of(step.request.inputs, &Input::is<input::ClientBegin>);
  if (LocalPlayer* player = services_.local_player) {
    player->note_graph(step.graph);
    if (step.request.frames() > 0) player->note_frame(step.cost);
  }
  if (step.request.frames() == 0) return;
  reloader_.note_step(step);
  sender_.send_frame();
  if (level.frame % level.frame_divisor == 0) recorder_.note_frame();
  keep_house(true);
}

void Server::quit(int status, CommandBuffer::Hold asker) {
  quitting_with_ = status;
  orders_.add_stop("The server has shut down.", std::move(asker));
}

// A mod's commands outlive its own `map`, as in other engines, but are not passed on to another mod.
void Server::configure_mod() {
  if (start_up_.configure_mod()) mod_commands_.clear();
}

// A frame waits for the events that have come already, since they may hold its moves.
void Server::advance(bool more_follow) {
  watch_game();
  orders_.check_deadline();
  if (services_.now >= housekeeping_at_) keep_house(false);
  do {
    run_commands();
  } while (director_.advance() || reloader_.advance() || saves_.advance() || renewal_.advance());
  launcher_.drop_unused();

  if (listen_rules_) listen_rules_->advance();
  recorder_.advance();
  masters_.advance();
  settle_sleep();
  if (match_.playing() && !more_follow) drive_game();
  reporter_.advance();
  if (!director_.at_rest()) return;
  mod_commands_.clear();
  if (quitting_with_ && !recorder_.busy() && reporter_.finish()) exit_status_ = quitting_with_;
}

void Server::watch_game() {
  if (match_.game) match_.game->check_deadline(services_.now);
  if (const int debugger = match_.debugger();
      debugger != 0 && std::exchange(known_debugger_, debugger) != debugger) {
    log_.line("A debugger (process {}) holds the game; the watchdog waits for it, and players stay connected",
              debugger);
    roster_.announce("The game has stopped in a debugger.\n");
  }
  if (!match_.playing()) {
    match_.pause.call_off_steps("the level has ended");
  } else if (!match_.game->busy()) {
    match_.pause.settle();
  }
}

// A mod that queues a command now and then must not keep the server awake for ever.
void Server::settle_sleep() {
  if (!typed_commands_.finished() || !config_commands_.finished() || remote_.busy() || recorder_.busy())
    dormancy_.stir();
  dormancy_.advance(!mod_commands_.finished() || !level_commands_.finished());
}

void Server::drive_game() {
  match_.clock.set_scale(services_.now, match_.time_scale());
  if (settings_.game_checkpoints.is_on() && !match_.frame_is_urgent())
    match_.game->keep_checkpoints(services_.now, Settings::milliseconds(settings_.game_timeout));
  if (match_.game->busy()) return;
  const Time due = std::min(match_.clock.due(), services_.now);
  const bool frame_due = match_.start_frame();
  if (frame_due) {
    vitals_.note_frame_due(due);
    match_.tell({sender_.prepare_frame(due)});
  }
  if (frame_due || match_.step_wanted()) match_.send_step(settings_.game_timeout);
}

void Server::run_commands() {
  remote_.run();
  if (quitting_with_) return;
  console_.run(config_commands_);
  if (config_commands_.finished() || config_commands_.waiting()) console_.run(typed_commands_);
  console_.run(level_commands_);
  // As in other engines, what a mod queues while it loads runs once the level is up.
  if (match_.playing()) console_.run(mod_commands_);
  if (starting_ && !quitting_with_) finish_starting();
}

// The sockets open with the first map, or else here, so that a config can still choose the port.
void Server::finish_starting() {
  const auto paused = [](const CommandBuffer& buffer) { return buffer.finished() || buffer.waiting(); };
  if (!paused(config_commands_) || !paused(typed_commands_)) return;
  if (const auto command = start_up_.take_default_command(); command && !orders_.map_was_asked_for()) {
    if (typed_commands_.append({*command})) return run_commands();
  }
  if (start_up_.run_last_config()) return run_commands();
  starting_ = false;
  if (const Status listening = listen(services_); !listening) {
    log_.line("Stopping: {}", listening.error().message);
    quit(EXIT_FAILURE, nullptr);
  } else if (director_.at_rest()) {
    log_.line("No map is running; `map NAME` starts one");
  }
}

void Server::keep_house(bool frame_was_sent) {
  housekeeping_at_ = services_.now + (frame_was_sent ? kFrameOverdue : kHousekeepingInterval);
  roster_.sweep();
  access_.sweep();
  network_.set_patience(reader_.patience());
  extensions_.keep_clients_told();
  sender_.send_keepalives(frame_was_sent);
  if (frame_was_sent || !match_.playing() || match_.paused()) {
    for (CommandBuffer* buffer : {&typed_commands_, &config_commands_, &level_commands_, &mod_commands_})
      buffer->frame_passed();
    remote_.frame_passed();
  }
}

Time Server::deadline() const {
  // The library that sv_game_watch watches is looked at with each event.
  const bool can_rest = dormancy_.is_asleep() && !settings_.game_watch.is_on();
  Time deadline = std::min({housekeeping_at_ + (can_rest ? kHousekeepingDelayInSleep : Duration()),
                            masters_.deadline(), recorder_.deadline(), director_.deadline(),
                            orders_.deadline(), reporter_.deadline(), saves_.deadline()});
  if (match_.game) deadline = std::min(deadline, match_.game->deadline());
  if (match_.playing() && !match_.game->busy()) deadline = std::min(deadline, match_.clock.due());
  return deadline;
}

}  // namespace bulkhead
