#pragma once

#include <optional>

#include "host/server/access/access.h"
#include "host/server/admin/remote_console.h"
#include "host/server/admin/start_up.h"
#include "host/server/clients/client_reader.h"
#include "host/server/clients/frame_sender.h"
#include "host/server/clients/lobby.h"
#include "host/server/crash/aftermath.h"
#include "host/server/listen_rules.h"
#include "host/server/match/director.h"
#include "host/server/overview.h"
#include "host/server/reload/reloader.h"
#include "host/server/saves/saves.h"
#include "host/server/service/demo_recorder.h"
#include "host/server/service/dormancy.h"
#include "host/server/service/map_renewal.h"
#include "host/server/service/masters.h"

namespace bulkhead {

// A whole server. It acts only on the events that it is handed, and never waits.
class Server {
 public:
  // Its only randomness.
  struct Entropy {
    Lobby::Key secret;
    Launcher::Entropy for_mods;
  };

  // With a local player, it is a listen server.
  Server(EventLoop& loop, Log& log, const Places& places, const Entropy& entropy,
         LocalPlayer* local_player = nullptr);

  // An error is a setting that cannot be had. The commands run from the first event on.
  Status start(const CommandLine& line);

  void handle(const Event& event);
  // By when it needs a ClockEvent.
  Time deadline() const;
  // Set once it has finished.
  std::optional<int> exit_status() const { return exit_status_; }

  // For the program around it.
  Overview overview() const { return {services_, match_, roster_, reporter_}; }
  // Whether the commands of the command line have started, and its sockets are open.
  bool has_started() const { return !starting_; }
  bool is_quitting() const { return quitting_with_.has_value(); }
  bool map_was_asked_for() const { return orders_.map_was_asked_for(); }
  // Whether a confined process may be at work, against a deadline.
  bool awaits_process() const {
    return (match_.game && match_.game->busy()) || !orders_.empty() || reporter_.is_writing();
  }
  // From the next event on, in the place of what is left of the last level's. It holds up no other commands.
  void run_for_level(Script script);
  // These four are for before it starts.
  void wrap_processes(Launcher::Wrapper wrapper) { launcher_.wrap_processes(std::move(wrapper)); }
  void watch_steps(std::function<void(const Step&)> watcher) { step_watcher_ = std::move(watcher); }
  Console& console() { return console_; }
  void divert_packets(Network::Receiver receiver) { network_.divert(std::move(receiver)); }

  // For the program around a listen server. The first two take effect with the next event.
  void quit() { quit(EXIT_SUCCESS, nullptr); }
  void set_player_away(bool away) { listen_rules_->set_player_away(away); }
  // Whether it has a map or an interlude, or is loading one.
  bool running() const { return !director_.at_rest() || match_.has_something_to_show(); }
  // Whether a ConsoleEvent's commands have yet to finish.
  bool busy() const { return !typed_commands_.finished(); }
  // How fast its clients' time should run.
  double time_scale() const { return match_.clients_time_scale(); }
  const Console& console() const { return console_; }
  const Settings& settings() const { return settings_; }

 private:
  void handle_packet(const PacketEvent& packet);
  void handle_game(const GameEvent& event);
  void report_incident(Incident incident);
  void finish_recovery(const Recovery& recovery, const Step& step);
  void finish_step(const Step& step);
  void quit(int status, CommandBuffer::Hold asker);

  void configure_mod();

  void advance(bool more_follow);
  void watch_game();
  void settle_sleep();
  void drive_game();
  void run_commands();
  void finish_starting();
  void keep_house(bool frame_was_sent);

  Log& log_;
  Tape& tape_;
  Places places_;
  Console console_;
  Settings settings_;
  Network network_;
  Vitals vitals_;
  Services services_{log_, console_.cvars(), settings_, network_, vitals_, tape_};

  Audience terminal_{[this](std::string_view text) { log_.write(text); }, true};
  CommandBuffer typed_commands_{terminal_};
  CommandBuffer config_commands_{terminal_};
  CommandBuffer level_commands_{terminal_};
  CommandBuffer mod_commands_{
      {[this](std::string_view text) { log_.write_for_mod(text, services_.now); }, true}};

  Match match_{services_};
  Roster roster_{services_, match_};
  Launcher launcher_;
  StartUp start_up_{services_, settings_, console_, match_, config_commands_};
  Orders orders_{services_, match_, launcher_};
  Reporter reporter_{services_, match_, launcher_};
  Aftermath aftermath_{services_, match_, roster_};
  Director director_{services_, match_, roster_, launcher_, orders_, reporter_, [this] { configure_mod(); }};
  Reloader reloader_{services_, match_, orders_, director_};
  Saves saves_{console_, services_, match_, roster_, orders_};
  Access access_{console_, services_, match_, roster_};
  RemoteConsole remote_{services_, console_};
  Dormancy dormancy_{services_, match_, roster_};
  MapRenewal renewal_{services_, match_, roster_, orders_};
  DemoRecorder recorder_{console_, services_, match_};
  Masters masters_;
  Lobby lobby_;
  Extensions extensions_{services_, match_, roster_};
  ClientReader reader_{services_, match_, roster_, access_, extensions_};
  FrameSender sender_{services_, match_, roster_};
  std::optional<ListenRules> listen_rules_;
  std::function<void(const Step&)> step_watcher_;

  bool starting_ = settings_.is_dedicated();  // It has yet to see to its default map and its sockets.
  int known_debugger_ = 0;                    // The last that the log was told of.

  Time housekeeping_at_{};
  std::optional<int> quitting_with_, exit_status_;
};

}  // namespace bulkhead
