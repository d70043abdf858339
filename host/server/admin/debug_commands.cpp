#include "host/server/admin/commands.h"

#include "host/server/crash/gdb_commands.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

// Ten seconds of waiting for whoever asked.
constexpr int kMostSteps = 1000;

void set_pause(const Invocation& call, Match& match, const Roster& roster, bool on) {
  if (match.pause.is_on() != on) roster.announce(on ? "The game is paused.\n" : "The game goes on.\n");
  match.pause.set(on);
  if (on) return call.print("The game is paused; game_step runs a frame, and game_pause lets it go on\n");
  call.print("{}\n", match.paused() ? "game_pause is off, but timescale 0 or a debugger still holds the game"
                                    : "The game goes on");
}

Status pause_game(const Invocation& call, Match& match, const Roster& roster) {
  const std::string_view wanted = call.words[1];
  if (!wanted.empty() && wanted != "0" && wanted != "1")
    return fail("game_pause: \"{}\" is neither 0 nor 1; give one of those, or nothing to toggle", wanted);
  if (match.phase == Match::Phase::kStopped) return fail("game_pause: no game is running");
  set_pause(call, match, roster, wanted.empty() ? !match.pause.is_on() : wanted == "1");
  return kOk;
}

Status step_game(const Invocation& call, Match& match, const Roster& roster) {
  const int frames = call.words.size() > 1 ? parse_number<int>(call.words[1]).value_or(0) : 1;
  if (frames < 1 || frames > kMostSteps)
    return fail("game_step: \"{}\" is no number of frames from 1 to {}", call.words[1], kMostSteps);
  if (!match.playing()) return fail("game_step: no level is being played");
  if (match.pause.is_stepping()) return fail("game_step: another is still running; game_pause 1 ends it");
  if (!match.pause.is_on()) set_pause(call, match, roster, true);
  match.pause.step(frames, call.buffer.hold());
  return kOk;
}

Status show_gdb_command(const Invocation& call, const Match& match, const Launcher& launcher) {
  if (!match.game) return fail("game_debug: no game is running");
  call.print(
      "To debug the mod, run this on the server's machine. A recovery or a `map` starts another process.\n");
  call.print("  {}\n", gdb_attach_command(launcher.program(match.plan.mod->word_size()),
                                          match.game->confinement().pid));
  return kOk;
}

}  // namespace

void declare_debug_commands(Console& console, Match& match, const Roster& roster, const Launcher& launcher) {
  console.declare({.name = "game_debug",
                   .help = "Prints the command that attaches gdb to the running mod.",
                   .for_mods = false,
                   .run = [&](const Invocation& call) { return show_gdb_command(call, match, launcher); }});
  console.declare(
      {.name = "game_pause",
       .arguments = "[0|1]",
       .help = "Stops the game's frames, or lets them go on. Clients stay connected, and commands run.",
       .for_mods = false,
       .run = [&](const Invocation& call) { return pause_game(call, match, roster); }});
  console.declare({.name = "game_step",
                   .arguments = "[FRAMES]",
                   .help = fmt::format("Pauses the game and runs one frame, or up to {}.", kMostSteps),
                   .for_mods = false,
                   .run = [&](const Invocation& call) { return step_game(call, match, roster); }});
}

}  // namespace bulkhead
