#include "host/server/clients/client_reader.h"

#include <utility>

#include "shared/base/overloaded.h"
#include "shared/base/text.h"
#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

constexpr int kCommandsPerPacket = 32;           // Settings and changes of the userinfo count too.
constexpr std::size_t kMaxClientCommand = 1023;  // Mods copy them into buffers that assume as much.
// Bounds what a flood, or a mod that hangs, can make a step hold for one client. A second of play at 500
// moves a second fits.
constexpr int kInputsPerStep = 600;
// After a longer gap, guessing at the lost moves does more harm than good.
constexpr std::uint32_t kMostMovesRecovered = 19;
constexpr Duration kQuiet = std::chrono::milliseconds(250);

bool take_turn(Client& client) {
  if (client.queued_inputs >= kInputsPerStep) return false;
  client.queued_inputs++;
  return true;
}

// A value with a backslash can only add keys, as a whole userinfo could.
std::string with_change(std::string_view info, const UserinfoChange& change) {
  const std::string rest = without_info_key(info, change.key);
  return change.value.empty() ? rest : fmt::format("{}\\{}\\{}", rest, change.key, change.value);
}

}  // namespace

void ClientReader::read(const PacketEvent& packet) {
  Client* client = roster_.sender_of(packet);
  if (client == nullptr || client->state == Client::State::kKnocking) return;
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
  if (client->channel.reliable_due() > 0 && client->is_within_rate(services_.now)) roster_.transmit(*client);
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
  int commands = 0, move_messages = 0;
  std::string changed_info;  // Changes come in runs, and the mod is told once.
  bool is_changing = false;
  const auto has_room = [&] { return ++commands <= kCommandsPerPacket; };
  const auto finish_changes = [&] {
    if (std::exchange(is_changing, false) && take_turn(client)) change_userinfo(client, changed_info);
  };
  const auto moved = [&](std::int32_t last_frame, std::span<const std::span<const UserCmd>> by_packet) {
    if (++move_messages > 1) return roster_.drop(client, "sent two sets of moves in one packet");
    take_moves(client, last_frame, by_packet, incoming.lost);
  };

  for (Reader in(incoming.payload); !in.at_end() && client.connected();) {
    const std::optional<ClientMessage> message = read_client_message(in, client.dialect());
    if (!message) return roster_.drop(client, "sent a malformed packet");
    if (!std::holds_alternative<UserinfoChange>(*message)) finish_changes();
    std::visit(Overloaded{[](const NopMessage&) {},
                          [&](const MoveMessage& last) {
                            const std::span<const UserCmd> all(last.moves),
                                by_packet[] = {all.first(1), all.subspan(1, 1), all.last(1)};
                            moved(last.last_frame, by_packet);
                          },
                          [&](const MoveBatches& batches) {
                            const auto by_packet = batches.by_packet();
                            moved(batches.last_frame, std::span(by_packet).first(batches.count));
                          },
                          [&](const UserinfoMessage& userinfo) {
                            if (has_room() && take_turn(client)) change_userinfo(client, userinfo.info);
                          },
                          [&](const UserinfoChange& change) {
                            if (has_room())
                              changed_info = with_change(
                                  std::exchange(is_changing, true) ? changed_info : client.own_userinfo,
                                  change);
                          },
                          [&](const SettingMessage& setting) {
                            if (has_room()) take_setting(client, setting);
                          },
                          [&](const CommandMessage& command) {
                            if (has_room()) run_command(client, command.text);
                          }},
               *message);
  }
  finish_changes();
}

// Each packet repeats the moves of a few before it. For any lost before those, the last known move stands in.
void ClientReader::take_moves(Client& client, std::int32_t last_frame,
                              std::span<const std::span<const UserCmd>> by_packet, std::uint32_t lost) {
  if (!client.spawned()) return;
  client.frames.acknowledge(last_frame, client.heard_at);
  if (client.extended.feed) client.extended.feed->acknowledge(last_frame);
  const auto run = [&](const UserCmd& move, Conduct::Move kind) {
    if (access_.conduct.allows_move(client, move, kind) && take_turn(client))
      match_.tell({input::ClientThink{move, client.move_style}, client.slot});
  };
  const bool paused = match_.paused();
  for (int age = lost <= kMostMovesRecovered ? static_cast<int>(lost) : 0; age >= 0 && !paused; age--) {
    if (age >= std::ssize(by_packet)) {
      run(client.last_move, Conduct::Move::kGuessed);
      continue;
    }
    for (const UserCmd& move : by_packet[by_packet.size() - 1 - age]) run(move, Conduct::Move::kReceived);
  }
  if (!by_packet.back().empty()) client.last_move = by_packet.back().back();
}

void ClientReader::take_setting(Client& client, const SettingMessage& setting) {
  client.wishes.take(setting);
  const bool has_level = match_.playing() && (client.spawned() || client.state == Client::State::kLoading);
  if (setting.name != SettingMessage::Name::kFps || !client.dialect().has_frame_rates() || !has_level) return;
  client.cadence.ask_for(setting.value);
  if (client.spawned()) return;  // It has to wait for a key frame.
  client.cadence.restart();
  client.change_frame_rate(match_.level->frame);
}

void ClientReader::change_userinfo(Client& client, std::string_view sent) {
  Result<std::string> clean = clean_userinfo(sent, "");
  if (!clean) return roster_.change_userinfo(client, sent);  // Which says what is wrong.
  client.own_userinfo = *clean;
  std::string allowed = access_.conduct.with_allowed_name(client, std::move(*clean));
  roster_.change_userinfo(client, access_.admission.without_secrets(std::move(allowed)));
}

void ClientReader::run_command(Client& client, std::string_view text) {
  std::string line(text.substr(0, std::min(text.find('\n'), kMaxClientCommand)));
  std::erase(line, '\xff');
  Words words = split_words(line);  // With no macros: those would hand out the server's cvars.
  const std::string_view name = words[0];
  access_.conduct.note_command(client, name);

  if (usher_.take(client, words) || extensions_.take(client, words)) return;
  if (name == "disconnect") {
    roster_.drop(client, "");
  } else if (name == "download") {
    downloads_.begin(client, words[1], words[2], words[3]);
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

}  // namespace bulkhead
