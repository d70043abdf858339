#include "host/server/admin/commands.h"

#include <cmath>

#include "shared/abi/edict.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr double kMostSeconds = 3600;

Status rewind_game(const Invocation& call, Match& match, const Settings& settings) {
  const double seconds = parse_number<double>(call.words[1]).value_or(0);
  const std::chrono::duration<double> frame = match.clock.frame_time();
  if (!(seconds >= frame.count() / 2 && seconds <= kMostSeconds))
    return fail("game_rewind: \"{}\" is no number of seconds from {:g} to {:g}", call.words[1], frame.count(),
                kMostSeconds);
  if (!match.playing()) return fail("game_rewind: no level is being played");
  if (!settings.game_checkpoints.is_on())
    return fail("game_rewind: there is no checkpoint, since sv_game_checkpoints is 0");
  const Status asked =
      match.game->rewind_before_next_frame(std::llround(seconds / frame.count()), call.buffer.hold());
  if (!asked) return fail("game_rewind: {}", asked.error().message);
  match.hurry_frame();
  return kOk;
}

Status inspect_entity(const Invocation& call, Match& match) {
  const int entity = parse_number<int>(call.words[1]).value_or(-1);
  if (entity < 0 || entity >= kMostEdicts)
    return fail("game_inspect: \"{}\" is no entity's number; 0 is the world, and 1 the first player",
                call.words[1]);
  if (!match.playing()) return fail("game_inspect: no level is being played");
  match.ask({input::Inspect{static_cast<EntityId>(entity), call.buffer.hold()}});
  return kOk;
}

}  // namespace

void declare_reload_commands(Console& console, const Settings& settings, Match& match, Reloader& reloader) {
  const auto declare = [&](const char* name, const char* help,
                           Status (Reloader::*action)(CommandBuffer::Hold)) {
    console.declare(
        {.name = name, .help = help, .for_mods = false, .run = [&reloader, action](const Invocation& call) {
           return (reloader.*action)(call.buffer.hold());
         }});
  };
  declare("game_reload", "Lets the mod's library, as it now is on disk, take over the running match.",
          &Reloader::reload);
  declare("game_revert", "Lets the build that ran before this one take over the running match.",
          &Reloader::revert);
  declare("game_restart",
          "Starts the level again on the library as it now is on disk. Clients stay connected.",
          &Reloader::restart);
  console.declare({.name = "game_rewind",
                   .arguments = "SECONDS",
                   .help = "Takes the world back, and keeps the running build.",
                   .for_mods = false,
                   .run = [&](const Invocation& call) { return rewind_game(call, match, settings); }});
  console.declare({.name = "game_inspect",
                   .arguments = "ENTITY",
                   .help = "Prints an entity's fields by their names. The mod needs debug information.",
                   .for_mods = false,
                   .run = [&](const Invocation& call) { return inspect_entity(call, match); }});
}

}  // namespace bulkhead
