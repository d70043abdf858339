#include "shared/console/console.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kSlowCost = 400;

std::size_t required_arguments(const CommandSpec& command) {
  return split_words(command.arguments.substr(0, command.arguments.find('['))).size();
}

Status invoke(const CommandSpec& command, const Invocation& call, ModPolicy& policy) {
  if (call.rights == Rights::kMod && !command.for_mods && !policy.grants().commands.contains(command.name)) {
    return policy.deny("run " + command.name, "command:" + command.name);
  }
  if (call.words.size() <= required_arguments(command)) {
    return fail("usage: {} {}", command.name, command.arguments);
  }
  if (command.slow && call.rights == Rights::kMod) call.buffer.charge(kSlowCost);
  return command.run(call);
}

// The rights of whoever wrote the statement, or of whoever wrote a value that it uses, if those are fewer.
Rights rights_of(const Statement& statement, const CvarTable& cvars) {
  Rights rights = statement.rights;
  std::ignore = expand_macros(statement.text, [&](std::string_view name) {
    if (const CvarTable::Entry* entry = cvars.find_typed(name)) rights = std::min(rights, entry->author);
    return std::string_view();
  });
  return rights;
}

// A mod's alias hides a command only from the mod. An autoexec.cfg may have come with a mod, so its alias
// does not swallow the admin's arguments, for which no alias has a use.
bool hides_command(Rights author, const Invocation& call) {
  return !runs_unasked(author) || call.rights <= author ||
         (author == Rights::kAutoexec && call.words.size() == 1);
}

}  // namespace

Console::Console() { declare_builtins(); }

void Console::declare(CommandSpec command) {
  const std::string name = command.name;
  if (!commands_.emplace(name, std::move(command)).second) {
    throw std::logic_error("the command " + name + " is declared twice");
  }
}

void Console::limit_mods_to(std::span<const std::string_view> commands) {
  for (auto& entry : commands_) entry.second.for_mods = false;
  for (const std::string_view name : commands) commands_.at(std::string(name)).for_mods = true;
}

void Console::remove_aliases_of(Rights author) {
  std::erase_if(aliases_, [&](const auto& entry) { return entry.second.rights == author; });
}

std::optional<Rights> Console::author_of_alias(std::string_view name) const {
  const auto found = aliases_.find(to_lower(name));
  return found != aliases_.end() ? std::optional(found->second.rights) : std::nullopt;
}

bool Console::has_command(std::string_view name) const { return commands_.contains(to_lower(name)); }

bool Console::gives_way(std::string_view command) const {
  const auto found = commands_.find(to_lower(command));
  return found != commands_.end() && found->second.gives_way;
}

bool Console::knows(std::string_view name) const {
  return has_command(name) || author_of_alias(name) || cvars_.find_typed(name) != nullptr;
}

std::vector<std::string> Console::names() const {
  std::vector<std::string> all;
  for (const CvarTable::Entry* entry : cvars_.sorted()) all.push_back(entry->cvar.name);
  for (const auto& command : commands_) all.push_back(command.first);
  for (const auto& alias : aliases_) all.push_back(alias.first);
  std::ranges::sort(all);
  return all;
}

void Console::run(CommandBuffer& buffer) {
  while (const std::optional<Statement> statement = buffer.next()) {
    const Status done = execute(*statement, buffer);
    if (done || done.error().message.empty()) continue;
    const std::string& place = statement->place;
    buffer.print(fmt::format("{}{}{}\n", place, place.empty() ? "" : ": ", done.error().message));
  }
}

Status Console::execute(const Statement& statement, CommandBuffer& buffer) {
  const Rights rights = rights_of(statement, cvars_);
  if (rights == Rights::kMod) buffer.charge(1);
  const Result<std::string> text =
      expand_macros(statement.text, [&](std::string_view name) { return cvars_.value_for(rights, name); });
  if (!text) return text.error();
  const Words words = split_words(*text);
  if (words.size() == 0) return kOk;

  const Invocation call{words, rights, buffer};
  if (const std::optional<Status> routed = router_ ? router_(call) : std::nullopt) return *routed;
  const std::string name = to_lower(words[0]);
  const auto command = commands_.find(name);
  if (const auto alias = aliases_.find(name);
      alias != aliases_.end() && (command == commands_.end() || hides_command(alias->second.rights, call))) {
    return insert_script(buffer, {alias->second.text, std::min(alias->second.rights, rights)}, name);
  }
  if (command != commands_.end()) return invoke(command->second, call, cvars_.policy());
  if (const CvarTable::Entry* entry = cvars_.find_typed(words[0])) {
    return words.size() == 1 ? show_cvar(*entry, call) : set_cvar(call, words[0], words.join(1), 0);
  }
  return fail("Unknown command \"{}\"; cmdlist and cvarlist show what there is", words[0]);
}

Status insert_script(CommandBuffer& buffer, Script script, std::string_view name) {
  if (buffer.insert(std::move(script))) return kOk;
  return fail("{} was stopped: it runs itself without end, or is too long", name);
}

}  // namespace bulkhead
