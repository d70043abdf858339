// The commands that every console has.
#include <fnmatch.h>

#include <algorithm>

#include "shared/base/text.h"
#include "shared/console/console.h"

namespace bulkhead {
namespace {

constexpr int kLongestWait = 36000;

// A pattern without wildcards is a prefix.
bool matches(std::string_view pattern, const std::string& name) {
  const bool wild = pattern.find_first_of("*?") != pattern.npos;
  return fnmatch((std::string(pattern) + (wild ? "" : "*")).c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

std::string flag_letters(int flags) {
  std::string letters = "AUSNL";
  for (std::size_t bit = 0; bit < letters.size(); bit++) {
    if ((flags >> bit & 1) == 0) letters[bit] = '-';
  }
  return letters;
}

Status echo(const Invocation& call) {
  call.print("{}\n", call.words.join(1));
  return kOk;
}

Status wait_frames(const Invocation& call) {
  const std::optional<int> frames = call.words.size() > 1 ? parse_number<int>(call.words[1]) : 1;
  if (!frames || *frames < 1 || *frames > kLongestWait) {
    return fail("wait takes a number of frames from 1 to {}, not \"{}\"", kLongestWait, call.words[1]);
  }
  call.buffer.wait(*frames);
  return kOk;
}

}  // namespace

void Console::declare_builtins() {
  const auto setter = [this](int flags) { return [this, flags](auto& call) { return set(call, flags); }; };
  declare({.name = "set",
           .arguments = "NAME VALUE [u|s]",
           .help = "Sets a cvar, making it if it is new. u and s put it in the userinfo or the serverinfo.",
           .run = setter(0)});
  declare({.name = "seta",
           .arguments = "NAME VALUE",
           .help = "Sets a cvar and gives it the archive flag.",
           .run = setter(kCvarArchive)});
  declare({.name = "sets",
           .arguments = "NAME VALUE",
           .help = "Sets a cvar and puts it in the serverinfo.",
           .run = setter(kCvarServerinfo)});
  declare({.name = "setu",
           .arguments = "NAME VALUE",
           .help = "Sets a cvar and puts it in the userinfo.",
           .run = setter(kCvarUserinfo)});
  declare({.name = "alias",
           .arguments = "[NAME [COMMANDS]]",
           .help = "Makes NAME stand for COMMANDS, or shows aliases.",
           .run = [this](auto& call) { return alias(call); }});
  declare({.name = "unalias", .arguments = "NAME", .help = "Removes an alias.", .run = [this](auto& call) {
             return unalias(call);
           }});
  declare({.name = "echo", .arguments = "[TEXT]", .help = "Prints text.", .run = echo});
  declare({.name = "wait",
           .arguments = "[FRAMES]",
           .help = "Puts off the commands that follow by one frame, or by FRAMES.",
           .run = wait_frames});
  declare({.name = "help",
           .arguments = "[NAME]",
           .help = "Explains a command or a cvar.",
           .slow = true,
           .run = [this](auto& call) { return help(call); }});
  declare({.name = "cmdlist",
           .arguments = "[PATTERN]",
           .help = "Lists commands.",
           .slow = true,
           .run = [this](auto& call) { return list_commands(call); }});
  declare({.name = "cvarlist",
           .arguments = "[PATTERN]",
           .help = "Lists cvars, with their flags: Archive, Userinfo, Serverinfo, No set, Latched.",
           .slow = true,
           .run = [this](auto& call) { return list_cvars(call); }});
}

Status Console::show_cvar(const CvarTable::Entry& entry, const Invocation& call) const {
  const Cvar& cvar = entry.cvar;
  call.print(R"("{}" is "{}")", cvar.name, cvars_.value_for(call.rights, cvar.name));
  if (cvar.latched) call.print(", and will be \"{}\" after the next `map`", *cvar.latched);
  call.print("\n");
  return kOk;
}

Status Console::set_cvar(const Invocation& call, std::string_view name, std::string_view value, int flags) {
  if (Status done = cvars_.set(call.rights, name, value, flags); !done) return done;
  if (call.words.lost_letters)
    call.print("{} was set to \"{}\": letters beyond ASCII need quotes\n", name, value);
  const Cvar& cvar = cvars_.find_typed(name)->cvar;
  if (cvar.latched && cvar.latched != cvar.value) call.print("{} will be changed by the next `map`\n", name);
  return kOk;
}

Status Console::set(const Invocation& call, int flags) {
  const Words& words = call.words;
  if (flags == 0 && words.size() == 4 && (words[3] == "u" || words[3] == "s")) {
    return set_cvar(call, words[1], words[2], words[3] == "u" ? kCvarUserinfo : kCvarServerinfo);
  }
  return set_cvar(call, words[1], words.join(2), flags);
}

Status Console::check_alias_owner(const std::string& name, Rights rights) const {
  const auto alias = aliases_.find(name);
  if (alias == aliases_.end() || !runs_unasked(rights) || rights >= alias->second.rights) return kOk;
  return fail("the alias {} is the admin's, so {} cannot change or remove it", name,
              rights == Rights::kMod ? "the mod" : "an autoexec.cfg");
}

Status Console::alias(const Invocation& call) {
  const std::string name = to_lower(call.words[1]);
  const bool known = aliases_.contains(name);
  if (call.words.size() <= 2) {
    if (!name.empty() && !known) return fail("there is no alias {}", name);
    if (call.rights == Rights::kMod) call.buffer.charge(static_cast<int>(aliases_.size()));
    for (const auto& [each, alias] : aliases_) {
      // The admin's aliases may hold passwords.
      if ((name.empty() || each == name) && alias.rights <= call.rights) {
        call.print("{} = \"{}\"\n", each, alias.text);
      }
    }
    return kOk;
  }
  if (commands_.contains(name) && !gives_way(name))
    return fail("{} is a command, so it cannot be an alias", name);
  if (cvars_.find_typed(name) != nullptr) return fail("{} is a cvar, so it cannot be an alias", name);
  if (Status owned = check_alias_owner(name, call.rights); !owned) return owned;
  if (!known && aliases_.size() >= kMaxAliases - (runs_unasked(call.rights) ? kAliasesKeptForAdmin : 0)) {
    return fail("no room for {}: there are {} aliases", name, aliases_.size());
  }
  if (!known && commands_.contains(name) && call.rights == Rights::kAutoexec)
    call.print("The alias {} hides the command of that name\n", name);
  aliases_[name] = {call.words.join(2), call.rights};
  return kOk;
}

Status Console::unalias(const Invocation& call) {
  const std::string name = to_lower(call.words[1]);
  if (Status owned = check_alias_owner(name, call.rights); !owned) return owned;
  if (aliases_.erase(name) == 0) return fail("there is no alias {}", call.words[1]);
  return kOk;
}

Status Console::help(const Invocation& call) const {
  const std::string_view name = call.words[1];
  if (name.empty()) {
    call.print("`help NAME` explains a command or a cvar, and `cvarlist` shows the cvars. The commands:\n");
    return list_commands(call);
  }
  if (const auto found = commands_.find(to_lower(name)); found != commands_.end()) {
    const CommandSpec& command = found->second;
    call.print("{} {}\n  {}\n", command.name, command.arguments, command.help);
    return kOk;
  }
  const CvarTable::Entry* entry = cvars_.find_typed(name);
  if (entry == nullptr) return fail("there is no command or cvar {}", name);
  Status shown = show_cvar(*entry, call);
  if (!entry->spec) {
    call.print("  It belongs to the mod or to a config.\n");
    return shown;
  }
  call.print("  {} Default: \"{}\".\n", entry->spec->help, entry->spec->initial);
  if (!entry->spec->also.empty()) call.print("  Also called {}.\n", entry->spec->also);
  return shown;
}

Status Console::list_commands(const Invocation& call) const {
  int count = 0;
  for (const auto& [name, command] : commands_) {
    if (!matches(call.words[1], name)) continue;
    call.print("{:<11} {}\n", name, command.help);
    count++;
  }
  call.print("{} commands\n", count);
  return kOk;
}

Status Console::list_cvars(const Invocation& call) const {
  int count = 0;
  for (const CvarTable::Entry* entry : cvars_.sorted()) {
    const Cvar& cvar = entry->cvar;
    if (!matches(call.words[1], cvar.name)) continue;
    call.print("{} {} \"{}\"\n", flag_letters(cvar.flags), cvar.name,
               cvars_.value_for(call.rights, cvar.name));
    count++;
  }
  call.print("{} cvars\n", count);
  return kOk;
}

}  // namespace bulkhead
