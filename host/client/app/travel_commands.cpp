#include "host/client/app/commands.h"
#include "host/core/files/disk.h"

namespace bulkhead {
namespace {

// Other engines' scripts say `timedemo 1`, and then `demomap NAME`.
constexpr std::string_view kTimingCvar = "timedemo";

using Run = std::function<Status(const Invocation&)>;

// The configs run before there is a window, since they choose its size.
Run once_ready(const Navigator& navigator, const Run& run) {
  return [&navigator, run](const Invocation& call) {
    if (navigator.is_ready()) return run(call);
    call.buffer.wait(1);
    return insert_script(call.buffer, {requoted(call.words), call.rights}, call.words[0]);
  };
}

void declare_going(Console& console, Navigator& navigator) {
  const auto declare = [&](const char* name, const char* arguments, const char* help, const Run& run) {
    console.declare({.name = name,
                     .arguments = arguments,
                     .help = help,
                     .slow = true,
                     .run = once_ready(navigator, run)});
  };
  const Run connect = [&](const Invocation& call) {
    if (call.rights == Rights::kMod) return navigator.connect_again(call.words[1]);
    return navigator.connect(call.words[1], call.rights, call.buffer.hold());
  };
  const Run demo = [&](const Invocation& call) {
    const CvarTable::Entry* timing = console.cvars().find(kTimingCvar);
    return navigator.play_demo(call.words[1], timing != nullptr && timing->cvar.is_on(), call.buffer.hold());
  };
  const Run time_demo = [&](const Invocation& call) {
    const std::string_view name = call.words[1];
    return name == "0" || name == "1" ? console.cvars().set(call.rights, kTimingCvar, name)
                                      : navigator.play_demo(name, true, call.buffer.hold());
  };
  const Run host = [&navigator, demo](const Invocation& call) -> Status {
    if (has_extension(call.words[1], ".dm2")) return demo(call);
    navigator.host(requoted(call.words), call.rights, call.buffer.hold());
    return kOk;
  };
  declare("connect", "ADDRESS", "Joins a server, as HOST or HOST:PORT.", connect);
  declare("map", "MAP", "Starts the mod that the cvar game names, confined, and joins it.", host);
  declare("gamemap", "MAP", "Takes the running mod to another map.", host);
  declare(
      "load", "NAME [force]",
      "Goes on from a save; GAME/NAME is one of another game. With force, it tries one that another build of "
      "the mod made.",
      host);
  declare("demo", "NAME", "Plays demos/NAME.dm2.", demo);
  declare("demomap", "NAME", "The same as demo.", demo);
  declare("timedemo", "NAME", "Draws each frame of a demo once, as fast as it can, and prints the rate.",
          time_demo);
  declare_action(console, "disconnect", "Leaves the server, the game or the demo.",
                 [&] { navigator.disconnect(); });
}

void declare_entering(Console& console, Navigator& navigator) {
  const auto on_visit = [&](const std::function<void(ServerSession&, const Words&)>& act) {
    return [&navigator, act](const Invocation& call) -> Status {
      if (navigator.visit() != nullptr && call.rights == Rights::kMod) act(*navigator.visit(), call.words);
      return kOk;
    };
  };
  console.declare(
      {.name = "precache",
       .help = "From a server: the level has been described, and is to be loaded.",
       .slow = true,
       .run = on_visit([](ServerSession& visit, const Words& words) { visit.precache(words[1]); })});
  console.declare({.name = "changing",
                   .help = "From a server: the level has ended.",
                   .run = on_visit([](ServerSession& visit, const Words&) { visit.changing(); })});
  declare_action(console, "skins", "Does nothing, as skins load when they change. Some servers send it.",
                 [] {});
  console.declare({.name = "reconnect",
                   .help = "Joins the last server again.",
                   .slow = true,
                   .run = [&](const Invocation& call) -> Status {
                     if (navigator.visit() != nullptr) navigator.visit()->reconnect();
                     if (navigator.visit() != nullptr || call.rights == Rights::kMod) return kOk;
                     return navigator.reconnect(call.buffer.hold());
                   }});
}

}  // namespace

void declare_travel_commands(Console& console, Navigator& navigator, LocalServer& server) {
  declare_going(console, navigator);
  declare_entering(console, navigator);
  console.declare({.name = "demo_follow",
                   .help = "In a demo that serverrecord made, follows the next player.",
                   .for_mods = false,
                   .gives_way = true,
                   .run = [&](const Invocation&) -> Status {
                     DemoCamera* camera = navigator.demo() != nullptr ? navigator.demo()->camera() : nullptr;
                     if (camera == nullptr) return fail("demo_follow: no demo of a server's is being played");
                     camera->follow_next();
                     return kOk;
                   }});
  console.declare({.name = "save",
                   .arguments = "NAME",
                   .help = "Saves a single-player or coop game, in the place of any save of that name.",
                   .gives_way = true,
                   .run = [&](const Invocation& call) -> Status {
                     if (navigator.remote())
                       return fail("Not saved: the game is not yours; `cmd save` asks its mod");
                     server.run(requoted(call.words), call.rights);
                     return kOk;
                   }});
  console.declare({.name = "pause",
                   .help = "Stops a demo or a game for one, or lets it go on.",
                   .run = [&](const Invocation& call) -> Status {
                     if (navigator.demo() != nullptr) navigator.demo()->toggle_pause();
                     if (navigator.is_local()) server.run("pause", call.rights);
                     if (navigator.remote()) navigator.visit()->send_command("pause");
                     return kOk;
                   }});
}

}  // namespace bulkhead
