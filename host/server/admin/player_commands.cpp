#include "host/server/admin/commands.h"

#include "host/server/clients/admin_text.h"
#include "host/server/clients/find_player.h"
#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

void print_info(const Invocation& call, std::string_view info) {
  for (const auto& [key, value] : info_pairs(info)) call.print("{:<19} {}\n", key, value);
}

// In the columns that admins' tools parse.
Status print_status(const Invocation& call, const Services& services, const Match& match,
                    const Roster& roster) {
  if (match.phase == Match::Phase::kStopped) return fail("No map is running; `map NAME` starts one");
  call.print("map              : {}{}\n", services.settings.mapname.value,
             match.playing() ? "" : " (loading)");
  call.print("num score ping name            lastmsg address               qport \n");
  call.print("--- ----- ---- --------------- ------- --------------------- ------\n");
  for (const Client* client : roster.players()) {
    call.print("{:3} {:5} {:>4} {:<15} {:7} {:<21} {:5}\n", number(client->slot), roster.frags_of(*client),
               client->spawned() ? std::to_string(client->frames.ping()) : "CNCT", client->name,
               (services.now - client->heard_at) / std::chrono::milliseconds(1), client->address.text(),
               client->qport);
  }
  return kOk;
}

Status stuff_into(const std::vector<Client*>& clients, const Invocation& call, std::size_t first_word) {
  const Result<std::string> command = command_for_clients(call, first_word);
  if (!command) return command.error();
  for (Client* client : clients) client->stuff(*command);
  return kOk;
}

}  // namespace

void declare_player_commands(Console& console, Services& services, Match& match, Roster& roster) {
  console.declare(
      {.name = "status",
       .help = "Shows the map and the players.",
       .slow = true,
       .run = [&](const Invocation& call) { return print_status(call, services, match, roster); }});

  console.declare({.name = "serverinfo",
                   .help = "Shows what the server tells browsers.",
                   .slow = true,
                   .run = [&](const Invocation& call) -> Status {
                     print_info(call, services.cvars.info_string(kCvarServerinfo));
                     return kOk;
                   }});

  console.declare({.name = "dumpuser",
                   .arguments = "PLAYER",
                   .help = "Shows the userinfo of a player, by number or by name.",
                   .slow = true,
                   .run = [&](const Invocation& call) -> Status {
                     const Result<Client*> client = find_player(roster, call.words.join(1));
                     if (!client) return client.error();
                     print_info(call, (*client)->userinfo);
                     return kOk;
                   }});

  console.declare({.name = "kick",
                   .arguments = "PLAYER",
                   .help = "Disconnects a player, by number or by name.",
                   .run = [&](const Invocation& call) -> Status {
                     const Result<Client*> client = find_player(roster, call.words.join(1));
                     if (!client) return client.error();
                     roster.drop(**client, "was kicked");
                     return kOk;
                   }});

  console.declare({.name = "stuff",
                   .arguments = "PLAYER COMMAND",
                   .help = "Has a player's client run a command.",
                   .gives_way = true,
                   .run = [&](const Invocation& call) -> Status {
                     const Result<Client*> client = find_player(roster, call.words.list[1]);
                     return client ? stuff_into({*client}, call, 2) : client.error();
                   }});

  console.declare({.name = "stuffall",
                   .arguments = "COMMAND",
                   .help = "Has all clients run a command.",
                   .slow = true,
                   .gives_way = true,
                   .run = [&](const Invocation& call) { return stuff_into(roster.players(), call, 1); }});

  console.declare({.name = "say",
                   .arguments = "TEXT",
                   .help = "Chats to all players.",
                   .run = [&](const Invocation& call) -> Status {
                     // As typed, so that letters beyond ASCII survive, unless it is one quoted word.
                     const Words& words = call.words;
                     const bool quoted = words.size() == 2 && words.rest.starts_with('"');
                     const std::string line = fmt::format("console: {}\n", quoted ? words[1] : words.rest);
                     roster.broadcast(PrintLevel::kChat, line);
                     call.print("{}", line);
                     return kOk;
                   }});
}

}  // namespace bulkhead
