#include "host/daemon/daemon.h"

#include <csignal>
#include <utility>

#include "host/daemon/console/completion.h"

namespace bulkhead {

Daemon::Daemon(EventLoop& loop, StandardOutput& output, const Places& places, const Server::Entropy& entropy)
    : loop_(loop),
      output_(output),
      server_(loop, log_, places, entropy),
      map_command_(server_.console().cvars().declare(
          {.name = "sv_changemapcmd", .help = "Commands that run each time a level has loaded."})) {}

Result<int> Daemon::run(const CommandLine& line, EventJournal& journal) {
  server_.wrap_processes([&](ProcessId id, auto process) { return journal.wrap(id, std::move(process)); });
  const SignalWatch rotation(loop_, SIGUSR1, [this] {
    log_file_.reopen();
    loop_.push(ClockEvent{});
  });
  if (const Status started = server_.start(line); !started) return started.error();
  loop_.push(ClockEvent{});  // The command line goes before anything that is typed.
  const bool is_live = !journal.is_playing();
  if (is_live) open_input();
  while (!is_live || !server_.exit_status() || !monitor_.has_said_goodbye()) {
    const std::optional<Event> event = journal.next(loop_.has_queued() ? kNever : deadline());
    if (!event) break;
    if (!server_.exit_status()) server_.handle(*event);
    if (event->is_packet_among_more()) continue;
    if (is_live) monitor_.advance(event->time);
    follow_server();
    show_output();
  }
  return server_.exit_status().value_or(EXIT_SUCCESS);
}

Time Daemon::deadline() const {
  return std::min(server_.exit_status() ? kNever : server_.deadline(), monitor_.deadline());
}

void Daemon::print(std::string_view text) {
  prompt_ ? prompt_->print(text) : output_.write(text);
  log_file_.write(text, std::time(nullptr));
}

void Daemon::open_input() {
  if (Prompt::suits_terminal()) {
    const auto on_line = [this](const std::string& line) {
      history_.add(line);
      submit_typed(loop_, line);
    };
    const auto on_tab = [this](std::string_view typed) {
      return complete(typed, console(), server_.overview());
    };
    prompt_ = Prompt::open(loop_, output_, history_.load(server_.settings().homedir.value),
                           {on_line, on_tab, [this] { pump_.watch(); }});
  }
  if (!prompt_) terminal_.emplace(loop_);
}

void Daemon::follow_server() {
  const Match& match = server_.overview().match;
  const bool playing = match.playing();
  if (!std::exchange(was_playing_, playing) && playing && !map_command_.value.empty()) {
    server_.run_for_level({map_command_.value, console().cvars().find(map_command_.name)->author});
    loop_.push(ClockEvent{});
  }

  if (server_.has_started() && !server_.is_quitting() && (playing || !server_.running()))
    foreign_notice_.give_once(playing ? match.plan.mod->build.get() : nullptr);

  log_file_.follow(log_settings_, server_.settings(), log_);
  if (server_.has_started()) log_file_.drop_kept();
}

void Daemon::show_output() {
  output_.flush();
  if (prompt_) prompt_->show();
  pump_.watch();
}

}  // namespace bulkhead
