#include "host/server/effects.h"

#include "shared/protocol/stuff_filter.h"

namespace bulkhead {
namespace {

// A client that misses one of these is left in a wrong state. Any other message it only fails to see or hear.
bool changes_state(ServerOp op) {
  return op == ServerOp::kConfigstring || op == ServerOp::kStuffText || op == ServerOp::kReconnect;
}

struct Applier {
  Services& services;
  Match& match;
  Roster& roster;
  CommandBuffer& mod_commands;
  const Input& cause;

  // Null for a bot, which has an edict and no connection.
  Client* recipient(ClientSlot slot) const {
    Client* client = roster.at(slot);
    return client != nullptr && client->connected() && client->standing == Client::Standing::kAdmitted
               ? client
               : nullptr;
  }

  void print_to_console(std::string_view text) const {
    if (const CommandBuffer::Hold asker = cause.asker(); asker && !asker->reads_log)
      return asker->print(text);
    services.log.write_for_mod(text, services.now);
  }

  void operator()(const effect::ConsolePrint& print) const { print_to_console(print.text); }

  void operator()(const effect::BroadcastPrint& print) const {
    // The log of a listen server is its player's console, which would show it twice.
    if (!roster.local_player_is_spawned() || (cause.asker() && !cause.asker()->reads_log))
      print_to_console(print.text);
    roster.broadcast(print.level, print.text);
  }

  void operator()(const effect::ClientPrint& print) const {
    if (Client* client = recipient(print.client)) client->print(print.level, print.text);
  }

  void operator()(const effect::CenterPrint& print) const {
    if (Client* client = recipient(print.client))
      client->send_unless_behind(center_print_message(print.text));
  }

  void operator()(const effect::Sound& sound) const {
    Writer reliable;
    if (sound.delivery.reliable) {
      SoundStart placed = sound.start;
      placed.positioned = true;  // By the time that it arrives, the entity may be out of sight.
      write_sound(reliable, placed);
    }
    for (const ClientSlot slot : sound.delivery.clients) {
      Client* client = recipient(slot);
      if (client == nullptr || !client->spawned()) continue;
      sound.delivery.reliable ? client->send_unless_behind(reliable.view())
                              : client->send_with_frame(sound.start);
    }
  }

  void operator()(const effect::Messages& messages) const {
    if (!messages.flaw.empty())
      services.log.warn_once("the mod's message to clients was dropped: " + messages.flaw);
    for (const Bytes& message : messages.list) {
      if (is_denied(message)) continue;
      for (const ClientSlot slot : messages.delivery.clients) {
        if (Client* client = recipient(slot)) deliver(*client, message, messages.delivery.reliable);
      }
    }
  }

  bool is_denied(const Bytes& message) const {
    if (static_cast<ServerOp>(message.front()) != ServerOp::kStuffText) return false;
    ModPolicy& policy = services.cvars.policy();
    const std::string& secret = services.settings.rcon_password.name;
    if (policy.grants().cvars.contains(secret) ||
        !goes_for_rcon(Reader(ByteView(message).subspan(1)).string()))
      return false;
    const Error denial = policy.deny("make a client run a command that uses rcon", "cvar:" + secret);
    if (!denial.message.empty()) services.log.line("{}", denial.message);
    return true;
  }

  void deliver(Client& client, const Bytes& message, bool reliable) const {
    const auto op = static_cast<ServerOp>(message.front());
    if (op == ServerOp::kDisconnect)
      return roster.drop(client, "");  // How mods kick; a client could ignore it.
    if (!reliable) return client.send_with_frame(message);
    changes_state(op) ? client.send(message) : client.send_unless_behind(message);
  }

  void operator()(const effect::Configstring& change) const {
    if (!match.level || !match.level->configstrings.set(change.index, change.text)) return;
    const std::vector<Bytes> messages = configstring_messages(change.index, change.text);
    roster.for_each([&](Client& client) {
      if (client.state != Client::State::kLoading && !client.spawned()) return;
      for (const Bytes& message : messages) client.send(message);
    });
  }

  void operator()(const Cvar& cvar) const {
    const Status taken = services.cvars.adopt(cvar);
    if (!taken && !taken.error().message.empty())
      services.log.write_for_mod(taken.error().message + "\n", services.now);
  }

  void operator()(const effect::Command& command) const {
    if (!mod_commands.append_text(command.text, Rights::kMod)) {
      services.log.warn_once("the mod has queued more commands than the console holds; some were dropped");
    }
  }

  void operator()(const effect::AreaPortal& portal) const {
    if (match.level) match.level->portals.set(portal.number, portal.open);
  }

  void operator()(const effect::Reply& reply) const { roster.take_reply(cause, reply); }

  void operator()(const CustomChanges& changes) const {
    Client* client = recipient(changes.client);
    if (client != nullptr && changes.viewing != 0 && client->extended.viewing == changes.viewing)
      client->extended.feed->take(changes);
  }

  void operator()(const effect::Reloaded&) const {}  // It is the Reloader's to tell.
};

}  // namespace

void apply_effects(const Step& step, Services& services, Match& match, Roster& roster,
                   CommandBuffer& mod_commands) {
  for (const Effect& effect : step.effects) {
    std::visit(Applier{services, match, roster, mod_commands, step.request.inputs[effect.input]},
               effect.what);
  }
}

}  // namespace bulkhead
