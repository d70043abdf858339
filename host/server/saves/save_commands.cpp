#include "host/server/saves/save_commands.h"

#include "host/server/saves/save_folder.h"
#include "host/server/saves/save_terms.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMostSavesDue = 8;

// Files, grants and limits all follow the cvar game. This has it name a save's game for a moment, so that a
// refusal leaves it as it was.
class GameOnLoan {
 public:
  explicit GameOnLoan(Services& services)
      : services_(services), before_(*services.cvars.find(services.settings.game.name)) {}
  ~GameOnLoan() { services_.cvars.restore(before_.cvar, before_.author); }
  GameOnLoan(const GameOnLoan&) = delete;
  GameOnLoan& operator=(const GameOnLoan&) = delete;

  // [GAME/]NAME, in which the game is the running one unless it is given. Returns the name.
  Result<std::string> follow(std::string_view word, const Match& match) {
    const Cvar& game = services_.settings.game;
    const std::size_t slash = word.find('/');
    if (slash == word.npos) {
      if (match.plan.mod) services_.cvars.force(game, match.plan.mod->game);
      return SaveFolder::check_name(word);
    }
    if (const Status plain = before_.spec.value().check(word.substr(0, slash)); !plain)
      return fail("what comes before the / {}", plain.error().message);
    services_.cvars.force(game, word.substr(0, slash));
    return SaveFolder::check_name(word.substr(slash + 1));
  }

  SaveFolder saves() const { return SaveFolder(services_.settings.next_folders()); }

 private:
  Services& services_;
  CvarTable::Entry before_;
};

Status ask_for_save(const Invocation& call, Match& match) {
  const Result<std::string> name = SaveFolder::check_name(call.words[1]);
  if (!name) return name.error();
  if (!match.playing()) return fail("no level is being played");
  if (match.due_saves.size() >= kMostSavesDue) return fail("too many saves are waiting");
  match.due_saves.push_back({*name, false, call.buffer.hold()});
  return kOk;
}

// The build on the disk, unless only the running one made the save. Its addresses are the save's.
Result<std::shared_ptr<const Mod>> mod_for(const Savegame& save, const Match& match,
                                           const Settings& settings) {
  Result<std::shared_ptr<const Mod>> mod = Mod::read(match.index_next_files(), settings);
  if (!mod) return mod;
  const std::shared_ptr<const Mod>& running = match.plan.mod;
  if (running && running->file.where == (*mod)->file.where && !check_build(save, **mod) &&
      check_build(save, *running))
    mod = (*mod)->with(std::make_shared<Build>(*running->build), settings);
  if (mod) (*mod)->build->placement = save.placement;
  return mod;
}

Result<std::shared_ptr<const MapFile>> map_for(const Savegame& save, const Mod& mod,
                                               const Settings& settings) {
  const Result<MapRequest> request = MapRequest::parse(save.label.map);
  if (!request || request->name != save.label.map) return fail("it names no possible map");
  Result<std::shared_ptr<const MapFile>> map =
      MapFile::load(*mod.files, request->name, settings.map_override_path.value);
  const auto visit = save.unit.find(level_file(request->name));
  if (map && visit != save.unit.end() && visit->second.map_checksum != (*map)->digest.get().checksum)
    return fail("it was made on another version of the map {}; put that one back", request->name);
  return map;
}

Result<Plan> plan_to_load(const Words& words, Services& services, const Match& match) {
  const Settings& settings = services.settings;
  const bool forced = equal_ignoring_case(words[2], "force");
  if (words.size() > (forced ? 3 : 2)) return fail("only the word force may follow the name");
  GameOnLoan game(services);
  const Result<std::string> name = game.follow(words[1], match);
  Result<Savegame> save = name ? game.saves().read(*name) : name.error();
  if (!save) return save.error();
  if (save->label.slots == 1 && settings.is_dedicated())
    return fail("it is of a single-player game, which only the client can play");

  const Result<std::shared_ptr<const Mod>> mod = mod_for(*save, match, settings);
  if (!mod) return mod.error();
  if (forced) pass_off_as(*save, **mod);
  if (const Status same = check_build(*save, **mod); !same) return same.error();
  const Result<std::shared_ptr<const MapFile>> map = map_for(*save, **mod, settings);
  if (!map) return map.error();
  std::string spawn_point = save->spawn_point;
  return Plan{*mod, *map, std::move(spawn_point), std::make_shared<const Savegame>(std::move(*save))};
}

Status list_saves(const Invocation& call, Match& match) {
  const std::vector<SaveFolder::Entry> entries = SaveFolder(match.files().folders()).list();
  for (const auto& [name, label] : entries) {
    if (!label) {
      call.print("{:<12} {}\n", name, label.error().message);
      continue;
    }
    call.print("{:<12} {}  {}{}{}\n", name, time_of(*label), label->autosave ? "entering " : "",
               place_of(*label), label->slots > 1 ? " (coop)" : "");
  }
  if (entries.empty()) call.print("{} has no saves\n", match.files().folders().game);
  return kOk;
}

Status delete_save(const Invocation& call, Services& services, const Match& match) {
  if (runs_unasked(call.rights)) return fail("delsave: nothing that runs unasked may delete a save");
  GameOnLoan game(services);
  const Result<std::string> name = game.follow(call.words[1], match);
  const Status removed = name ? game.saves().remove(*name) : name.error();
  if (!removed) return fail("delsave: {}", removed.error().message);
  call.print("Deleted {}\n", *name);
  return kOk;
}

}  // namespace

void declare_save_commands(Console& console, Services& services, Match& match, Orders& orders) {
  console.declare({.name = "save",
                   .arguments = "NAME",
                   .help = "Saves a single-player or coop game, in the place of any save of that name.",
                   .for_mods = false,
                   .slow = true,
                   .gives_way = true,
                   .run = [&](const Invocation& call) -> Status {
                     const Status asked = ask_for_save(call, match);
                     if (asked) return kOk;
                     services.notify("Not saved: " + asked.error().message);
                     return fail("Not saved: {}", asked.error().message);
                   }});
  console.declare({.name = "load",
                   .arguments = "NAME [force]",
                   .help =
                       "Goes on from a save; GAME/NAME is one of another game. With force, it tries one that "
                       "another build of the mod made.",
                   .for_mods = false,
                   .slow = true,
                   .gives_way = true,
                   .run = [&](const Invocation& call) {
                     return orders.add_load(plan_to_load(call.words, services, match), call.buffer.hold());
                   }});
  console.declare({.name = "listsaves",
                   .help = "Lists the game's saves, the newest first.",
                   .for_mods = false,
                   .slow = true,
                   .gives_way = true,
                   .run = [&](const Invocation& call) { return list_saves(call, match); }});
  console.declare({.name = "delsave",
                   .arguments = "NAME",
                   .help = "Deletes a save; GAME/NAME is one of another game.",
                   .for_mods = false,
                   .slow = true,
                   .gives_way = true,
                   .run = [&](const Invocation& call) { return delete_save(call, services, match); }});
}

}  // namespace bulkhead
