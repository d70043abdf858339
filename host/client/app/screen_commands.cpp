#include "host/client/app/commands.h"
#include "host/core/files/disk.h"
#include "host/server/admin/commands.h"
#include "host/server/saves/save_folder.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

Status exec(const Invocation& call, const SearchPath& files) {
  const std::string name(call.words[1]);
  const Result<FoundFile> exact = files.find_config(name, SearchPath::ModData::kNever);
  const Result<FoundFile> file =
      exact ? exact : files.find_config(name + ".cfg", SearchPath::ModData::kNever);
  if (!file) return exact.error();
  // To run a file is to read it out, since a line that is no command goes to the server.
  if (call.rights < Rights::kRemote && file->provenance != Provenance::kArchive &&
      !has_extension(file->path, ".cfg")) {
    return fail("{}: a config or a key can run only a file that is named *.cfg", file->where);
  }
  call.print("Running {}\n", file->where);
  return exec_config(files, *file, call.rights, call.buffer);
}

Status toggle(const Invocation& call, CvarTable& cvars) {
  const CvarTable::Entry* entry = cvars.find_typed(call.words[1]);
  if (entry == nullptr) return fail("there is no cvar {}", call.words[1]);
  return cvars.set(call.rights, entry->cvar.name, entry->cvar.is_on() ? "0" : "1");
}

}  // namespace

void declare_action(Console& console, std::string name, std::string help, std::function<void()> act) {
  console.declare(
      {.name = std::move(name), .help = std::move(help), .run = [act = std::move(act)](auto&) -> Status {
         act();
         return kOk;
       }});
}

void declare_screen_commands(Console& console, Facilities& facilities, Focus& focus, Menu& menu,
                             Screen& screen) {
  Hud& hud = facilities.hud;
  declare_action(console, "toggleconsole", "Opens or closes the console.", [&] { focus.toggle_console(); });
  declare_action(console, "clear", "Empties the console.", [&] { hud.console().clear(); });
  declare_action(console, "messagemode", "Opens a line for talking to all players.",
                 [&] { hud.chat().open(false); });
  declare_action(console, "messagemode2", "Opens a line for talking to your team.",
                 [&] { hud.chat().open(true); });

  console.declare(
      {.name = "menu",
       .arguments = "[PAGE]",
       .help = "Opens the menu, at main, play, load, save, join, player, options, keys, demos or quit.",
       .run = [&](const Invocation& call) -> Status {
         const auto page = call.words.size() > 1 ? menu_page_named(call.words[1]) : MenuPage::kMain;
         if (!page) return fail("the menu has no page \"{}\"; `help menu` lists them", call.words[1]);
         hud.console().set_open(false, facilities.now);
         menu.open(*page);
         return kOk;
       }});
  console.declare({.name = "screenshot",
                   .arguments = "[NAME]",
                   .help = "Saves the picture in screenshots/, as a PNG.",
                   .run = [&](const Invocation& call) {
                     return screen.order_screenshot(call.words[1], call.buffer.hold());
                   }});
  console.declare({.name = "toggle",
                   .arguments = "CVAR",
                   .help = "Sets a cvar to 1 if it is 0, and otherwise to 0.",
                   .run = [&](const Invocation& call) { return toggle(call, console.cvars()); }});
  console.declare(
      {.name = "exec",
       .arguments = "FILE",
       .help = "Runs the commands in a config file from the game's folders.",
       .run = [&](const Invocation& call) { return exec(call, facilities.files.search_path()); }});
  console.declare({.name = "path",
                   .help = "Shows where files are looked for, in order.",
                   .run = [&](const Invocation& call) -> Status {
                     for (const std::string& place : facilities.files.search_path().describe())
                       call.print("{}\n", place);
                     return kOk;
                   }});
}

std::vector<std::string> completions(std::string_view line, const Shell& shell, const GameFiles& files,
                                     const LocalServer& server) {
  const Words words = split_words(line);
  const std::string command = to_lower(words[0]);
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return words.size() == 1 && std::ranges::find(names, command) != names.end();
  };
  if (words.size() == 0 || is({"set", "seta", "help", "toggle", "server"})) return shell.names();
  if (is({"map", "gamemap"})) return files.list(server.value_of("game"), "maps", ".bsp");
  if (is({"demo", "demomap", "timedemo"})) return files.list(files.folders().game, "demos", ".dm2");
  if (is({"save", "load", "delsave"})) {
    std::vector<std::string> names;
    for (const SaveFolder::Entry& entry : SaveFolder(files.folders()).list()) names.push_back(entry.name);
    return names;
  }
  if (is({"exec"})) return files.list(files.folders().game, "", ".cfg");
  if (is({"game"})) return files.playable_games();
  std::vector<std::string> keys;
  for (int code = 0; is({"bind", "unbind"}) && code < kKeyCount; code++) {
    if (std::string name = name_of(static_cast<Key>(code)); !name.empty()) keys.push_back(std::move(name));
  }
  return keys;
}

}  // namespace bulkhead
