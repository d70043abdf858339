#include "host/client/app/shell.h"

#include <algorithm>
#include <tuple>

#include "host/client/module/client_module.h"
#include "shared/base/text.h"
#include "shared/protocol/client_program.h"

namespace bulkhead {

Shell::Shell(Console& console, Output& output, LocalServer& server, const Time& now)
    : console_(console),
      output_(output),
      server_(server),
      player_{[&output](std::string_view text) { output.write(text); }, true},
      keys_(player_),
      autoexec_(player_),
      stuffed_({[&output, &now](std::string_view text) { output.write_for_server(text, now); }, true}) {
  console.set_router([this](const Invocation& call) { return route(call); });
  console.declare({.name = "server",
                   .arguments = "COMMAND",
                   .help = "Runs a command at the listen server's console, as in `server cvarlist`.",
                   .run = [this](const Invocation& call) -> Status {
                     server_.run(requoted(call.words, 1), call.rights);
                     return kOk;
                   }});
}

void Shell::connect(SendToGame send, std::function<bool()> is_away) {
  send_to_game_ = std::move(send);
  is_away_ = std::move(is_away);
}

void Shell::submit(Script script) {
  if (!scripts_.emplace_back(player_).append(std::move(script)))
    output_.line("that is too many commands at once");
}

void Shell::submit_for_key(Script script) {
  if (!keys_.append(std::move(script)))
    output_.line("too many commands are waiting; that key's were dropped");
}

void Shell::submit_for_server(std::string_view text) {
  std::ignore = stuffed_.append_text(text, Rights::kMod);
}

void Shell::run_autoexec(const std::function<Status(CommandBuffer&)>& insert) {
  if (const Status inserted = insert(autoexec_); !inserted) output_.line("{}", inserted.error().message);
  console_.run(autoexec_);
}

void Shell::run() {
  for (CommandBuffer* buffer : {&stuffed_, &autoexec_, &keys_}) console_.run(*buffer);
  for (CommandBuffer& buffer : scripts_) console_.run(buffer);
  scripts_.remove_if([](const CommandBuffer& buffer) { return buffer.finished(); });
}

void Shell::frame_passed() {
  for (CommandBuffer* buffer : {&stuffed_, &autoexec_, &keys_}) buffer->frame_passed();
  for (CommandBuffer& buffer : scripts_) buffer.frame_passed();
}

void Shell::forget_server() {
  stuffed_.clear();
  keys_.wait(0);  // One of its aliases may have ended in a long one.
  for (CommandBuffer* buffer : {&autoexec_, &keys_}) buffer->drop_scripts_of(Rights::kMod);
  for (CommandBuffer& buffer : scripts_) buffer.drop_scripts_of(Rights::kMod);
  console_.remove_aliases_of(Rights::kMod);
  console_.cvars().policy().forget_denials();
}

std::vector<std::string> Shell::names() const {
  std::vector<std::string> all = console_.names();
  std::ranges::move(server_.names(), std::back_inserter(all));
  if (guest_ != nullptr) std::ranges::move(guest_->commands(), std::back_inserter(all));
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

// A cvar that a config has made is kept here for $macros, but is meant for a mod.
bool Shell::is_own_cvar(std::string_view name) const {
  const CvarTable::Entry* entry = console_.cvars().find_typed(name);
  return entry != nullptr && entry->spec;
}

// An alias that the player did not ask for must not hide the listen server's settings from them.
bool Shell::is_own(std::string_view name, Rights asker) const {
  if (const std::optional<Rights> author = console_.author_of_alias(name)) {
    return !runs_unasked(*author) || asker <= *author || !server_.knows(name);
  }
  return is_own_cvar(name) || console_.has_command(name);
}

bool Shell::may_pass_on(const Invocation& call) const {
  return call.rights != Rights::kMod && &call.buffer != &autoexec_;
}

std::optional<Status> Shell::route(const Invocation& call) {
  const Words& words = call.words;
  if (guest_ != nullptr && guest_->takes_command(words)) return kOk;
  const std::string name = to_lower(words[0]);
  if ((name == "set" || name == "seta" || name == "sets") && words.size() > 2) {
    return route_setting(call, words[1], requoted(words));
  }
  const bool asks_server = name == "help" && !is_own(words[1], call.rights) && server_.knows(words[1]);
  // Mods have commands of the same names as these, such as a jump mod's `save` and `reset`.
  const bool is_for_mod = words.size() == 1 && is_away_() && console_.gives_way(name) &&
                          name != kModuleCommand && !console_.author_of_alias(name);
  if (is_for_mod && send_to_game_(words.list[0])) return kOk;
  if (is_own(name, call.rights) && !asks_server) return std::nullopt;

  const CvarTable::Entry* made = console_.cvars().find_typed(words[0]);
  // Otherwise a server could hide one of the player's commands for good, behind a cvar of that name. A client
  // module's are there to be set, and it could take those names as commands anyway.
  const bool has_module = guest_ != nullptr && guest_->is_running() && !server_.knows(name);
  if (made != nullptr && made->author == Rights::kMod && call.rights != Rights::kMod && !has_module)
    made = nullptr;
  if (made != nullptr && words.size() > 1) return route_setting(call, words[0], "set " + requoted(words));

  const bool known_there = server_.knows(words[0]);
  if (known_there && &call.buffer == &autoexec_) return kOk;
  if (known_there && may_pass_on(call) && (asks_server || !is_away_() || server_.has_cvar(words[0]))) {
    server_.run(requoted(words), call.rights);
    return kOk;
  }
  if (made != nullptr) return std::nullopt;
  if (name.starts_with('+') || name.starts_with('-')) return std::nullopt;  // The mod would take it for chat.
  const std::string command = words.rest.empty() ? words.list[0] : words.list[0] + " " + words.rest;
  return send_to_game_(command) ? std::optional<Status>(kOk) : std::nullopt;
}

// No copy is kept of the engine's settings for the listen server, where another server could read them.
std::optional<Status> Shell::route_setting(const Invocation& call, std::string_view name,
                                           std::string_view statement) {
  if (is_own_cvar(name) || call.rights == Rights::kMod) return std::nullopt;
  if (may_pass_on(call)) server_.run(std::string(statement), call.rights);
  const bool wanted_here =
      equal_ignoring_case(call.words[0], "seta") || console_.cvars().find_typed(name) != nullptr;
  return server_.knows(name) && !wanted_here ? std::optional<Status>(kOk) : std::nullopt;
}

}  // namespace bulkhead
