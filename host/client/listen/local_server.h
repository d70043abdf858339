#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/server/admin/start_up.h"

namespace bulkhead {

// The same server as bulkhead-server's, on a thread of its own, with one more way in: a queue in memory. No
// call waits for the mod.
class LocalServer {
 public:
  using GraphValue = bulkhead::GraphValue;

  // What has happened since the last time of asking. Each part is bounded, and loses its oldest first.
  struct News {
    std::string log;
    std::vector<Bytes> packets;
    std::vector<std::string> notices;  // One short line for each recovery and reload.
    std::vector<Duration> steps;       // How long the mod took over each frame.
    std::vector<GraphValue> graph;     // From gi.DebugGraph.
    std::string map_error;             // Why the last `map` or `load` to fail did so, for a message box.
    bool offers_saves = false;         // The player has died.
  };

  struct State {
    bool running = false;                // It has a map or an interlude, or is loading one.
    bool busy = false;                   // Commands have yet to finish.
    double time_scale = 1;               // 0 while it is paused.
    std::optional<std::string> failure;  // Why its thread has ended.
  };

  // With no map, and no socket. Only the line's settings are used. In a playback no server runs, and all that
  // it tells is the journal's.
  static Result<std::unique_ptr<LocalServer>> start(const CommandLine& line, const Places& places,
                                                    Tape& tape = Tape::none());
  // Shuts the mod down, and waits up to five seconds for that.
  ~LocalServer();

  void send(ByteView packet);
  // One statement, after those before it.
  void run(std::string statement, Rights rights);
  // While its only player is in a menu, a game for one stands still.
  void set_player_away(bool away);

  // The news of a command is there before the state says that it has finished.
  News take_news();
  State state() const;

  // Its console's commands and cvars, as of the last statement to finish. A mod's changes show a moment late.
  bool knows(std::string_view name) const;
  bool has_cvar(std::string_view name) const { return find_cvar(name).has_value(); }
  std::vector<std::string> names() const;
  // The latched value, if there is one. Empty for a secret. As soon as start() has returned, basedir, homedir
  // and game say where the game's files are; basedir may change with game.
  std::string value_of(std::string_view cvar) const { return find_cvar(cvar).value_or(""); }

 private:
  struct Parts;
  explicit LocalServer(std::unique_ptr<Parts> parts);

  std::optional<std::string> find_cvar(std::string_view name) const;

  std::unique_ptr<Parts> parts_;
};

}  // namespace bulkhead
