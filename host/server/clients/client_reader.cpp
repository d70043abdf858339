#include "host/server/clients/client_reader.h"

#include <utility>

#include "shared/base/text.h"
#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

using State = Client::State;

constexpr int kCommandsPerPacket = 32;
constexpr std::size_t kMaxClientCommand = 1023;  // Mods copy them into buffers that assume as much.
// Bounds what a flood, or a mod that hangs, can make a step hold for one client. A second of play at 500
// moves a second fits.
constexpr int kInputsPerStep = 600;
// After a longer gap, guessing at the lost moves does more harm than good.
constexpr std::uint32_t kMostMovesRecovered = 19;
constexpr Duration kQuiet = std::chrono::milliseconds(250);
// Leaves room in the packet for the next request.
constexpr std::size_t kLoadingBytes = kMaxPayload - 48;

// Whether a packet from another port goes on where the client left off. Otherwise any stray packet from
// behind the same router that happened to have the client's qport would take its connection over.
bool continues(const Client& client, ByteView packet) {
  constexpr std::uint32_t kLongestGap = 8192;
  const std::uint32_t sequence = Reader(packet).get<std::uint32_t>() & 0x7fffffff;
  return sequence - client.channel.received().sequence <= kLongestGap;
}

bool take_turn(Client& client) {
  if (client.queued_inputs >= kInputsPerStep) return false;
  client.queued_inputs++;
  return true;
}

}  // namespace

void ClientReader::read(const PacketEvent& packet) {
  const std::optional<std::uint16_t> qport = Netchan::qport_of(packet.data);
  Client* client = qport ? roster_.find(packet.from, *qport) : nullptr;
  if (client == nullptr || client->state == State::kKnocking) return;
  if (packet.from != client->address && !continues(*client, packet.data)) return;
  const std::optional<Netchan::Incoming> incoming = client->channel.receive(packet.data);
  if (!incoming) return;

  client->address = packet.from;
  if (client->connected()) {
    client->heard_at = services_.now - packet.waited;
    read_messages(*client, *incoming);
  }
  if (client->spawned()) return;
  services_.network.set_patience({});
  // With no moves to wait for, the next part of the level or of a download can go at once.
  client->channel.acknowledge(client->channel.received());
  if (client->channel.reliable_due() > 0) roster_.transmit(*client);
}

// Loading and downloading take a round trip for each packet. A slot that has gone quiet is at neither.
Duration ClientReader::patience() const {
  bool has_players = false, is_awaited = false;
  roster_.for_each([&](const Client& client) {
    has_players = has_players || client.spawned();
    is_awaited = is_awaited || (!client.spawned() && services_.now - client.heard_at < kQuiet);
  });
  return has_players && !is_awaited ? Settings::milliseconds(packet_delay_) : Duration();
}

void ClientReader::read_messages(Client& client, const Netchan::Incoming& incoming) {
  bool moved = false;
  int commands = 0;
  for (Reader in(incoming.payload); !in.at_end() && client.connected();) {
    const std::optional<ClientMessage> message = read_client_message(in);
    if (!message) return roster_.drop(client, "sent a malformed packet");
    if (const auto* moves = std::get_if<MoveMessage>(&*message)) {
      if (std::exchange(moved, true)) return roster_.drop(client, "sent two sets of moves in one packet");
      take_moves(client, *moves, incoming.lost);
    } else if (const auto* userinfo = std::get_if<UserinfoMessage>(&*message)) {
      if (take_turn(client)) change_userinfo(client, userinfo->info);
    } else if (const auto* command = std::get_if<CommandMessage>(&*message)) {
      if (++commands <= kCommandsPerPacket) run_command(client, command->text);
    }
  }
}

// Each packet repeats the two moves before its own. For any lost before those, the last known move stands in.
void ClientReader::take_moves(Client& client, const MoveMessage& message, std::uint32_t lost) {
  if (!client.spawned()) return;
  client.frames.acknowledge(message.last_frame, client.heard_at);
  const bool paused = match_.paused();
  for (int age = lost <= kMostMovesRecovered ? static_cast<int>(lost) : 0; age >= 0 && !paused; age--) {
    const UserCmd& move = age < 3 ? message.moves[2 - age] : client.last_move;
    const Conduct::Move kind = age < 3 ? Conduct::Move::kReceived : Conduct::Move::kGuessed;
    if (access_.conduct.allows_move(client, move, kind) && take_turn(client))
      match_.tell({input::ClientThink{move}, client.slot});
  }
  client.last_move = message.moves.back();
}

void ClientReader::change_userinfo(Client& client, std::string_view sent) {
  Result<std::string> clean = clean_userinfo(sent, "");
  if (!clean) return roster_.change_userinfo(client, sent);  // Which says what is wrong.
  std::string allowed = access_.conduct.with_allowed_name(client, std::move(*clean));
  roster_.change_userinfo(client, access_.admission.without_secrets(std::move(allowed)));
}

void ClientReader::run_command(Client& client, std::string_view text) {
  std::string line(text.substr(0, std::min(text.find('\n'), kMaxClientCommand)));
  std::erase(line, '\xff');
  Words words = split_words(line);  // With no macros: those would hand out the server's cvars.
  const std::string_view name = words[0];
  access_.conduct.note_command(client, name);

  if (name == "new" || name == "configstrings" || name == "baselines" || name == "begin" ||
      name == "nextserver") {
    match_.in_interlude() ? follow_interlude(client, words) : continue_loading(client, words);
  } else if (name == "disconnect") {
    roster_.drop(client, "");
  } else if (name == "download") {
    downloads_.begin(client, words[1], words[2]);
  } else if (name == "nextdl") {
    downloads_.send_next(client);
  } else if (name == "info") {
    const std::string info = services_.cvars.info_string(kCvarServerinfo);
    for (const auto& [key, value] : info_pairs(info)) {
      client.print(PrintLevel::kHigh, fmt::format("{:<20}{}\n", key, value));
    }
  } else if (words.size() > 0 && client.spawned() && take_turn(client)) {
    if (client.offences.is_on_trial(services_.now))
      return client.print(PrintLevel::kHigh,
                          "Your commands are off for a moment, in case they make the game fail.\n");
    if (!client.offences.blocks(words))
      return match_.tell({input::ClientCommand{std::move(words)}, client.slot});
    client.print(PrintLevel::kHigh, "That command is blocked, since it makes the game fail.\n");
    roster_.strike(client, Offences::Weight::kHitch);
  }
}

void ClientReader::continue_loading(Client& client, const Words& words) {
  // Until the level is ready there is nothing to send. The client is then told to ask again.
  if (!match_.playing() || client.standing != Client::Standing::kAdmitted || client.spawned()) return;
  // A client that was downloading has missed the change of level, and carries on with the old one.
  if (words[0] == "new" || (words[0] == "begin" && client.state == State::kWaiting))
    return send_level(client);
  if (client.state != State::kLoading || parse_number<std::int32_t>(words[1]) != client.load_id) return;

  const int first = std::max(parse_number<int>(words[2]).value_or(0), 0);
  if (words[0] == "configstrings") send_configstrings(client, first);
  if (words[0] == "baselines") send_baselines(client, first);
  if (words[0] == "begin") begin(client);
}

void ClientReader::follow_interlude(Client& client, const Words& words) {
  if (match_.playing() && client.standing != Client::Standing::kAdmitted) return;
  if (words[0] == "new") {
    begin_loading(client);
    client.send(server_data_message(
        {client.load_id, services_.settings.gamedir.value, std::nullopt, match_.interludes.front()}));
  } else if (words[0] == "nextserver" && client.is_local() && client.state == State::kLoading &&
             parse_number<std::int32_t>(words[1]) == client.load_id) {
    roster_.finish_interlude();
  }
}

void ClientReader::begin_loading(Client& client) {
  client.state = State::kLoading;
  client.load_id = last_load_id_ = last_load_id_ % 0x7fffffff + 1;
}

void ClientReader::send_level(Client& client) {
  begin_loading(client);
  client.send(server_data_message(
      {client.load_id, services_.settings.gamedir.value, client.slot, match_.level->configstrings[kCsName]}));
  access_.welcome.greet(client);
  client.stuff(fmt::format("cmd configstrings {} 0\n", client.load_id));
}

void ClientReader::send_configstrings(Client& client, int first) {
  const Configstrings& all = match_.level->configstrings;
  std::size_t bytes = 0;
  for (int index = first; index < kMaxConfigstrings; index = all.after(index)) {
    if (all[index].empty()) continue;
    const std::size_t size = all[index].size() + 4;
    if (bytes > 0 && bytes + size > kLoadingBytes) {
      return client.stuff(fmt::format("cmd configstrings {} {}\n", client.load_id, index));
    }
    bytes += size;
    for (const Bytes& message : configstring_messages(index, all[index])) client.send(message);
  }
  client.stuff(fmt::format("cmd baselines {} 0\n", client.load_id));
}

void ClientReader::send_baselines(Client& client, int first) {
  std::size_t bytes = 0;
  for (int number = first; number < kMaxEdicts; number++) {
    const WireEntity& baseline = match_.level->baselines[number];
    if (baseline.number == 0) continue;
    const Bytes message = baseline_message(baseline);
    bytes += message.size();
    if (bytes > kLoadingBytes)
      return client.stuff(fmt::format("cmd baselines {} {}\n", client.load_id, number));
    client.send(message);
  }
  client.stuff(fmt::format("precache {}\n", client.load_id));
}

void ClientReader::begin(Client& client) {
  client.state = State::kSpawned;
  client.download = {};
  access_.welcome.usher_in(client);
  match_.tell({input::ClientBegin{}, client.slot});
}

}  // namespace bulkhead
