#include "host/server/admin/commands.h"

namespace bulkhead {

void declare_match_commands(Console& console, Match& match, Director& director) {
  const auto order = [&](Director::Start start) {
    return [&director, start](const Invocation& call) {
      return director.order_map(call.words[1], start, call.buffer.hold());
    };
  };
  console.declare(
      {.name = "map",
       .arguments = "MAP",
       .help = "Starts the mod afresh on a map, with latched cvars applied. Clients stay connected.",
       .run = order(Director::Start::kFresh)});
  console.declare({.name = "gamemap",
                   .arguments = "MAP",
                   .help = "Takes the running mod to another map.",
                   .run = order(Director::Start::kKeepGame)});

  console.declare({.name = "killserver",
                   .help = "Disconnects everyone and shuts the mod down. The console and rcon go on.",
                   .needs = Rights::kAdmin,
                   .run = [&](const Invocation& call) -> Status {
                     director.order_stop("The server was stopped.", call.buffer.hold());
                     return kOk;
                   }});

  console.declare({.name = "sv",
                   .arguments = "[COMMAND...]",
                   .help = "Runs one of the mod's own server commands.",
                   .run = [&](const Invocation& call) -> Status {
                     if (!match.playing() && !director.about_to_play()) return fail("sv: no game is running");
                     Input command{input::ServerCommand{call.words, call.buffer.hold()}};
                     match.playing() ? match.ask(std::move(command))
                                     : match.postponed.push_back(std::move(command));
                     return kOk;
                   }});
}

}  // namespace bulkhead
