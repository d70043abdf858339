#include "host/server/access/welcome.h"

#include <algorithm>
#include <utility>

#include "host/server/clients/admin_text.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr std::size_t kLongestUrl = 400;  // Clients keep the whole of client_connect in 512 bytes.
constexpr std::size_t kMostStuffCommands = 64;

}  // namespace

Welcome::Welcome(Console& console, Services& services) : services_(services) {
  declare(console,
          {.name = "addstuffcmd",
           .arguments = "connect|begin COMMAND",
           .help = "Has each client run a command when it connects, or whenever it enters a level.",
           .for_mods = false,
           .run = {}},
          add);
  declare(console,
          {.name = "delstuffcmd",
           .arguments = "connect|begin NUMBER|COMMAND|all",
           .help = "Undoes addstuffcmd.",
           .for_mods = false,
           .run = {}},
          remove);
  declare(console,
          {.name = "liststuffcmds",
           .arguments = "connect|begin",
           .help = "Shows the commands that addstuffcmd has added.",
           .for_mods = false,
           .run = {}},
          list);
}

void Welcome::declare(Console& console, CommandSpec spec, Status (*act)(const Invocation&, Commands&)) {
  spec.gives_way = true;
  spec.run = [this, act](const Invocation& call) -> Status {
    const std::string when = to_lower(call.words[1]);
    if (when != "connect" && when != "begin") return fail(R"("{}" must be connect or begin)", call.words[1]);
    return act(call, when == "connect" ? on_connect_ : on_begin_);
  };
  console.declare(std::move(spec));
}

Status Welcome::add(const Invocation& call, Commands& commands) {
  const Result<std::string> command = command_for_clients(call, 2);
  if (!command) return command.error();
  if (std::ranges::count(commands, *command) > 0) return kOk;
  if (commands.size() >= kMostStuffCommands)
    return fail("there are {} such commands already; delstuffcmd removes some", commands.size());
  commands.push_back(*command);
  return kOk;
}

Status Welcome::remove(const Invocation& call, Commands& commands) {
  const std::optional<std::size_t> id = parse_number<std::size_t>(call.words[2]);
  if (equal_ignoring_case(call.words[2], "all")) {
    commands.clear();
  } else if (id && *id >= 1 && *id <= commands.size()) {
    commands.erase(commands.begin() + static_cast<std::ptrdiff_t>(*id - 1));
  } else if (std::erase(commands, text_from(call.words, 2) + "\n") == 0) {
    return fail("there is no such command; `liststuffcmds {}` shows what there is", call.words[1]);
  }
  return kOk;
}

Status Welcome::list(const Invocation& call, Commands& commands) {
  if (commands.empty()) call.print("There are none.\n");
  for (std::size_t i = 0; i < commands.size(); i++) call.print("{:<2} {}", i + 1, commands[i]);
  return kOk;
}

// Clients split the packet into words, and some expand macros in it.
Status Welcome::check_url(std::string_view text) {
  const bool is_one_word = std::ranges::none_of(
      text, [](unsigned char c) { return c <= ' ' || c > '~' || c == '"' || c == ';' || c == '$'; });
  const bool is_http = text.starts_with("http://") || text.starts_with("https://");
  if (text.empty() || (is_http && is_one_word && text.size() <= kLongestUrl)) return kOk;
  return fail(
      "must be empty, or start with http:// or https:// and hold up to {} ASCII characters without spaces, "
      "quotes, semicolons or dollars",
      kLongestUrl);
}

std::string Welcome::acceptance(const Dialect& dialect) const {
  const std::string& url = download_server_.value;
  return fmt::format("client_connect{}{}{}", dialect.confirmation(), url.empty() ? "" : " dlserver=", url);
}

void Welcome::greet(Client& client) const {
  if (std::exchange(client.was_greeted, true)) return;
  print_admins_message(client, connect_message_.value);
  for (const std::string& command : on_connect_) client.stuff(command);
}

void Welcome::usher_in(Client& client) const {
  for (const std::string& command : on_begin_) client.stuff(command);
}

}  // namespace bulkhead
