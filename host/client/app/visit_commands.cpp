#include "host/client/app/commands.h"
#include "host/core/files/disk.h"
#include "shared/base/text.h"
#include "shared/protocol/client_program.h"

namespace bulkhead {

void declare_visit_commands(Console& console, Facilities& facilities, Navigator& navigator,
                            ClientDownloads& downloads) {
  const auto on_visit = [&](const std::function<Status(ServerSession&, const Words&)>& act) {
    return [&navigator, act](const Invocation& call) -> Status {
      ServerSession* const visit = navigator.visit();
      if (visit == nullptr || !visit->established())
        return fail("{} needs a game; `connect` or `map` starts one", call.words[0]);
      return act(*visit, call.words);
    };
  };
  const auto send = on_visit([](ServerSession& visit, const Words& words) -> Status {
    const bool bare = equal_ignoring_case(words[0], "cmd");
    visit.send_command(bare ? words.rest : fmt::format("{} {}", words[0], words.rest));
    return kOk;
  });
  console.declare(
      {.name = "cmd", .arguments = "COMMAND", .help = "Sends a command to the mod.", .run = send});
  console.declare({.name = "say", .arguments = "TEXT", .help = "Talks to all players.", .run = send});
  console.declare({.name = "say_team", .arguments = "TEXT", .help = "Talks to your team.", .run = send});

  console.declare({.name = "record",
                   .arguments = "NAME",
                   .help = "Records demos/NAME.dm2, until `stop` or the end of the level.",
                   .run = on_visit([&](ServerSession& visit, const Words& words) -> Status {
                     if (words[1].empty()) return fail("record needs a name for the demo");
                     const auto path = facilities.files.place_for(
                         fmt::format("demos/{}{}", words[1], has_extension(words[1], ".dm2") ? "" : ".dm2"));
                     return path ? visit.record(*path) : path.error();
                   })});
  console.declare(
      {.name = "stop",
       .help = "Ends the recording of a demo.",
       .run = on_visit([](ServerSession& visit, const Words&) { return visit.stop_recording(); })});
  console.declare(
      {.name = "download",
       .arguments = "FILE",
       .help = "Fetches a file from the server.",
       .run = on_visit([&](ServerSession&, const Words& words) { return downloads.request(words[1]); })});

  Audio& audio = facilities.audio;
  console.declare({.name = "play",
                   .arguments = "SOUND",
                   .help = "Plays sound/SOUND.wav.",
                   .slow = true,
                   .run = [&audio](const Invocation& call) -> Status {
                     const std::string name =
                         call.words.list[1] + (has_extension(call.words[1], ".wav") ? "" : ".wav");
                     audio.play({.sound = audio.sound(name), .attenuation = 0});
                     return kOk;
                   }});
  declare_action(console, "stopsound", "Stops all sounds.", [&audio] { audio.stop_sounds(); });
}

void declare_module_commands(Console& console, ClientModule& module) {
  console.declare({.name = std::string(kModuleCommand),
                   .arguments = "status|restart",
                   .help = "Says how the mod's client module is, or starts that afresh.",
                   .gives_way = true,
                   .run = [&module](const Invocation& call) -> Status {
                     const std::string verb = to_lower(call.words[1]);
                     if (verb != "status" && verb != "restart") return fail("usage: csqc status|restart");
                     verb == "status" ? call.print("{}\n", module.status()) : module.restart();
                     return kOk;
                   }});
}

}  // namespace bulkhead
