#pragma once

#include <list>

#include "host/client/listen/local_server.h"
#include "host/client/play/output.h"
#include "shared/console/console.h"

namespace bulkhead {

class ClientModule;

// The client's console: who has commands waiting, and where a statement goes.
//
// The player sees one console, but the listen server has its own. A name that the client does not have goes
// to that one if it is known there, and otherwise to the mod, as a player's command. A server's words never
// reach the listen server's console.
class Shell {
 public:
  // Whether there was a game to take it.
  using SendToGame = std::function<bool(std::string_view command)>;

  Shell(Console& console, Output& output, LocalServer& server, const Time& now);

  // `is_away` says whether the game is another machine's, whose commands then come before the listen
  // server's.
  void connect(SendToGame send, std::function<bool()> is_away);

  // Its commands come before all else.
  void set_guest(ClientModule& module) { guest_ = &module; }
  // Whether a command or a setting of the client's or of the listen server's has that name.
  bool is_engines_name(std::string_view name) const {
    return console_.has_command(name) || is_own_cvar(name) || server_.knows(name);
  }

  // Each runs by itself, so that one that waits for a level holds up no other.
  void submit(Script script);
  // These two keep their order.
  void submit_for_key(Script script);
  void submit_for_server(std::string_view text);
  // At once. The listen server runs the same file, so nothing is passed on to it.
  void run_autoexec(const std::function<Status(CommandBuffer&)>& insert);

  // Runs all that does not wait.
  void run();
  // After each packet, since the next may rely on it.
  void run_for_server() { console_.run(stuffed_); }
  void frame_passed();
  // Drops what a server left waiting, and its aliases.
  void forget_server();

  // The listen server's names too.
  std::vector<std::string> names() const;

 private:
  std::optional<Status> route(const Invocation& call);
  std::optional<Status> route_setting(const Invocation& call, std::string_view name,
                                      std::string_view statement);
  bool is_own_cvar(std::string_view name) const;
  bool is_own(std::string_view name, Rights asker) const;
  bool may_pass_on(const Invocation& call) const;

  Console& console_;
  Output& output_;
  LocalServer& server_;
  SendToGame send_to_game_;
  std::function<bool()> is_away_;
  ClientModule* guest_ = nullptr;
  Audience player_;
  CommandBuffer keys_, autoexec_, stuffed_;
  std::list<CommandBuffer> scripts_;
};

}  // namespace bulkhead
