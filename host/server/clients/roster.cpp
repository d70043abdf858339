#include "host/server/clients/roster.h"

#include <algorithm>

#include "host/server/clients/connectionless.h"
#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

using State = Client::State;
using Standing = Client::Standing;

// How long a dropped client keeps its slot, so that the reason reaches it despite loss.
constexpr Duration kLeavingTime = std::chrono::seconds(2);

// A request to connect that comes this soon after the last is taken for a late copy of it.
constexpr Duration kReconnectPause = std::chrono::seconds(3);

std::string address_for_mod(const Address& address, Features features) {
  return features.has(Feature::kIpv6Aware) ? address.text() : address.v4_text();
}

// Whether a packet from another port goes on where the client left off. Otherwise any stray packet from
// behind the same router that happened to have the client's qport would take its connection over. Qports of
// one byte often do, so such a client must also have gone quiet on its old port.
bool has_moved(const Client& client, const PacketEvent& packet, Time now) {
  constexpr std::uint32_t kLongestGap = 8192;
  constexpr Duration kSilence = std::chrono::milliseconds(250);
  const std::size_t qport_bytes = client.dialect().qport_bytes(client.qport);
  return client.address.ip == packet.from.ip && client.channel.is_named_in(packet.data) &&
         client.channel.lead_of(packet.data) <= kLongestGap &&
         (qport_bytes == 2 || (qport_bytes == 1 && now - client.heard_at >= kSilence));
}

}  // namespace

void Roster::resize(int size) {
  std::vector<std::unique_ptr<Client>> beyond;
  for (int i = size; i < this->size(); i++) {
    if (slots_[i]) beyond.push_back(std::move(slots_[i]));
  }
  slots_.resize(size);
  for (auto& client : beyond) {
    const std::optional<ClientSlot> slot = client->state != State::kLeaving ? free_slot() : std::nullopt;
    if (!slot) {
      dismiss(*client, "The server has fewer slots now, and is full.");
      continue;
    }
    client->slot = *slot;
    slots_[number(*slot)] = std::move(client);
  }
}

Client* Roster::at(ClientSlot slot) const {
  return number(slot) < size() ? slots_[number(slot)].get() : nullptr;
}

Client* Roster::sender_of(const PacketEvent& packet) const {
  const Address& from = packet.from;
  const auto is_it = [&](const std::unique_ptr<Client>& client) {
    return client && client->address == from && client->channel.is_named_in(packet.data);
  };
  std::uint8_t& guess = guesses_[(from.port ^ from.ip[15] << 4 ^ from.ip[14]) % guesses_.size()];
  if (guess < size() && is_it(slots_[guess])) return slots_[guess].get();
  auto found = std::ranges::find_if(slots_, is_it);
  if (found == slots_.end())
    found = std::ranges::find_if(
        slots_, [&](const auto& client) { return client && has_moved(*client, packet, services_.now); });
  if (found == slots_.end()) return nullptr;
  guess = static_cast<std::uint8_t>(found - slots_.begin());
  return found->get();
}

std::vector<Client*> Roster::players() const {
  std::vector<Client*> list;
  for_each([&](Client& client) {
    if (client.connected()) list.push_back(&client);
  });
  return list;
}

bool Roster::local_player_is_spawned() const {
  const Client* client = at(kLocalSlot);
  return client != nullptr && client->is_local() && client->spawned();
}

int Roster::frags_of(const Client& client) const {
  return client.spawned() ? match_.level->snapshot.players[number(client.slot)].state.stats[kStatFrags] : 0;
}

// Those whom the mod does not know yet move to the slots that the level's save has for their names.
void Roster::seat_as_saved() {
  const std::vector<std::string>& awaited = match_.level->awaited;
  const auto can_move = [](const Client& client) {
    return client.standing == Standing::kUnknown && !client.is_local();
  };
  for (int seat = services_.settings.is_dedicated() ? 0 : number(kLocalSlot) + 1; seat < std::ssize(awaited);
       seat++) {
    if (seat >= size() || (slots_[seat] && (!can_move(*slots_[seat]) || slots_[seat]->name == awaited[seat])))
      continue;
    const auto owner = std::ranges::find_if(slots_, [&](const auto& client) {
      return client && client->state != State::kLeaving && can_move(*client) && client->name == awaited[seat];
    });
    if (owner == slots_.end()) continue;
    if (slots_[seat]) slots_[seat]->slot = (*owner)->slot;
    (*owner)->slot = static_cast<ClientSlot>(seat);
    std::swap(*owner, slots_[seat]);
  }
}

// An empty slot if there is one; failing that, one that a bot or a saved player has, and then one that is
// being left.
std::optional<ClientSlot> Roster::free_slot() const {
  std::optional<ClientSlot> best;
  int best_rank = 3;
  for (int i = services_.settings.is_dedicated() ? 0 : number(kLocalSlot) + 1; i < size(); i++) {
    const Client* client = slots_[i].get();
    if (client != nullptr && (client->state != State::kLeaving || client->standing == Standing::kOffered))
      continue;
    const int rank = client != nullptr ? 2 : match_.playing() && match_.level->is_spoken_for(i) ? 1 : 0;
    if (rank < best_rank) {
      best = static_cast<ClientSlot>(i);
      best_rank = rank;
    }
  }
  return best;
}

Result<std::string> Roster::userinfo_for_mod(std::string_view sent, const Address& address) const {
  return clean_userinfo(sent, address_for_mod(address, match_.features));
}

Client* Roster::earlier_connection(const Knock& knock) const {
  Client* earlier = nullptr;
  for_each([&](Client& client) {
    const bool has_its_qport = knock.dialect.is_original() && client.dialect().is_original() &&
                               client.qport == knock.qport && client.address.ip == knock.from.ip;
    if (has_its_qport || (earlier == nullptr && client.address == knock.from)) earlier = &client;
  });
  return earlier;
}

void Roster::knock(const Knock& knock) {
  const Address& from = knock.from;
  const Result<std::string> clean = userinfo_for_mod(knock.userinfo, from);
  if (!clean) return send_notice(services_.network, from, clean.error().message);

  std::erase_if(hangs_on_connect_,
                [&](const auto& hang) { return services_.now - hang.second > std::chrono::minutes(1); });
  if (std::ranges::count(hangs_on_connect_, from.ip, [](const auto& hang) { return hang.first.ip; }) >= 2)
    return send_notice(services_.network, from, "The game hung while admitting you. Try again in a minute.");

  Client* earlier = earlier_connection(knock);
  if (earlier != nullptr) {
    if (earlier->state == State::kKnocking || earlier->standing == Standing::kOffered) return;
    if (earlier->connected() && earlier->qport == knock.qport && earlier->dialect() == knock.dialect &&
        earlier->channel.received().sequence == 0) {
      return send_connectionless(services_.network, from, earlier->acceptance);  // The first answer was lost.
    }
    if (earlier->connected() && !earlier->is_local() &&
        services_.now - earlier->state_since < kReconnectPause)
      return;
    tell_mod_of_leaving(*earlier);
  }

  const std::optional<ClientSlot> slot = earlier != nullptr   ? earlier->slot
                                         : from.is_loopback() ? kLocalSlot
                                                              : free_slot();
  if (!slot) return send_notice(services_.network, from, "Server is full.");
  auto fresh = std::make_unique<Client>(*slot, from, knock.qport, knock.dialect, services_.now);
  if (earlier != nullptr) {
    fresh->loading = earlier->loading;
    fresh->disk = earlier->disk;
    fresh->packer = earlier->packer;
    fresh->offences = earlier->offences;
  }
  Client& client = *(slots_[number(*slot)] = std::move(fresh));
  client.challenge = knock.challenge;
  client.acceptance = knock.acceptance;
  client.own_userinfo = knock.own_userinfo;
  client.sent_userinfo = knock.userinfo;
  client.set_userinfo(*clean);
  if (match_.playing()) {
    seat_as_saved();
    offer(client);
  }
  if (match_.phase == Match::Phase::kStopped) let_in(client);
}

void Roster::let_in(Client& client) {
  client.state = State::kWaiting;
  client.heard_at = client.state_since = services_.now;
  send_connectionless(services_.network, client.address, client.acceptance);
}

void Roster::offer(Client& client) {
  Result<std::string> userinfo = userinfo_for_mod(client.sent_userinfo, client.address);
  if (!userinfo) return turn_away(client.slot, userinfo.error().message);
  const Dialect& dialect = client.dialect();
  std::string extra =
      fmt::format(R"(\challenge\{}\ip\{}\major\{}\minor\{}\netchan\{:d}\packetlen\{}\qport\{}\zlib\{:d})",
                  client.challenge, address_for_mod(client.address, match_.features), dialect.version,
                  dialect.revision, dialect.has_fragments, dialect.payload, client.qport, dialect.has_zlib);
  client.standing = Standing::kOffered;
  match_.ask({input::ClientConnect{std::move(*userinfo), std::move(extra)}, client.slot});
}

void Roster::change_userinfo(Client& client, std::string_view userinfo) {
  Result<std::string> clean = userinfo_for_mod(userinfo, client.address);
  if (!clean) return client.print(PrintLevel::kHigh, clean.error().message + " The change was ignored.\n");
  client.sent_userinfo = userinfo;
  if (client.standing == Standing::kAdmitted) {
    match_.tell({input::ClientUserinfoChanged{std::move(*clean)}, client.slot});
  }
}

void Roster::take_reply(const Input& input, const effect::Reply& reply) {
  Client* client = at(*input.client);
  if (client == nullptr) return;
  if (!input.is<input::ClientConnect>()) {
    if (client->standing == Standing::kAdmitted) client->set_userinfo(reply.userinfo);
    return;
  }
  if (!reply.accepted) {
    const std::string_view why = info_value(reply.userinfo, "rejmsg");
    services_.log.line_for_mod(fmt::format("{} ({}) was refused by the mod{}{}", client->name,
                                           client->address.text(), why.empty() ? "" : ": ", why),
                               services_.now);
    return turn_away(client->slot, fmt::format("{}{}Connection refused.", why, why.empty() ? "" : "\n"));
  }

  client->standing = Standing::kAdmitted;
  client->set_userinfo(reply.userinfo);
  if (client->state == State::kLeaving) {
    tell_mod_of_leaving(*client);
  } else if (client->state == State::kKnocking) {
    let_in(*client);
  } else if (match_.playing()) {
    client->stuff("reconnect\n");
    transmit(*client);
  }
}

void Roster::tell_mod_of_leaving(Client& client) {
  if (client.standing != Standing::kAdmitted) return;
  client.standing = Standing::kUnknown;
  if (client.spawned() || match_.features.has(Feature::kAllDisconnects)) {
    match_.tell({input::ClientDisconnect{}, client.slot});
  }
}

void Roster::drop(Client& client, std::string_view reason) {
  if (!client.connected()) return;
  tell_mod_of_leaving(client);
  client.state = State::kLeaving;
  client.state_since = services_.now;
  client.download = {};
  client.reset_level();
  if (client.overflowed) client.channel.clear_backlog();
  if (!reason.empty()) {
    const std::string line = fmt::format("{} {}\n", client.name, reason);
    services_.log.line("{} ({}) {}", client.name, client.address.text(), reason);
    broadcast(PrintLevel::kHigh, line);
    client.channel.send_reliably(print_message(PrintLevel::kHigh, line));
  }
  client.channel.send_reliably(bare_message(ServerOp::kDisconnect));
  transmit(client);
}

void Roster::turn_away(ClientSlot slot, std::string_view message) {
  Client& client = *at(slot);
  client.standing = Standing::kUnknown;
  if (client.state != State::kKnocking) {
    client.send(print_message(PrintLevel::kHigh, fmt::format("{}\n", message)));
    return drop(client, "");
  }
  send_notice(services_.network, client.address, message);
  slots_[number(slot)].reset();
}

void Roster::strike(Client& client, Offences::Weight weight) {
  client.offences.add(weight, services_.now);
  if (client.offences.earn_a_kick(services_.now))
    drop(client, "was kicked for making the game fail again and again");
}

void Roster::note_hang_on_connect(const Address& from) {
  hangs_on_connect_.emplace_back(from, services_.now);
}

void Roster::send_back(Client& client) {
  take_out_of_level(client);
  client.stuff("reconnect\n");
}

// There is no time to wait for an acknowledgement, so it is said twice instead.
void Roster::dismiss(Client& client, std::string_view farewell) {
  if (client.state == State::kKnocking) return send_notice(services_.network, client.address, farewell);
  Writer words;
  if (client.connected()) words.bytes(print_message(PrintLevel::kHigh, fmt::format("{}\n", farewell)));
  words.put(ServerOp::kDisconnect);
  client.channel.clear_backlog();
  for (int i = 0; i < 2; i++) transmit(client, words.view());
}

void Roster::dismiss_all(std::string_view farewell) {
  for_each([&](Client& client) { dismiss(client, farewell); });
  for (auto& slot : slots_) slot.reset();
}

void Roster::dismiss_guests(std::string_view farewell) {
  for (auto& client : slots_) {
    if (!client || client->is_local()) continue;
    dismiss(*client, farewell);
    client.reset();
  }
}

void Roster::sweep() {
  const std::chrono::duration<double> timeout(services_.settings.timeout.number());
  for (auto& client : slots_) {
    if (!client || client->standing == Standing::kOffered) continue;
    // The local player may be loading, or stand in a debugger, but cannot have vanished.
    const Duration silence = client->is_local() ? Duration::zero() : services_.now - client->heard_at;
    if (client->connected()) {
      if (client->overflowed) drop(*client, "could not keep up with the server's messages");
      if (silence > timeout) drop(*client, "timed out");
    } else if (client->state == State::kLeaving ? services_.now - client->state_since > kLeavingTime
                                                : silence > timeout) {
      dismiss(*client, "The game did not start in time.");
      client.reset();
    }
  }
}

void Roster::take_out_of_level(Client& client) {
  client.state = State::kWaiting;
  client.reset_level();
  client.channel.acknowledge(client.channel.received());
  client.stuff("changing\n");
  transmit(client);
}

void Roster::leave_level() {
  for_each([&](Client& client) {
    if (client.state == State::kLoading || client.state == State::kSpawned) take_out_of_level(client);
  });
}

void Roster::leave_game() {
  for_each([](Client& client) { client.standing = Standing::kUnknown; });
}

void Roster::enter_level() {
  seat_as_saved();
  for_each([&](Client& client) {
    if (client.state == State::kLeaving) return;
    if (client.standing == Standing::kUnknown) return offer(client);
    client.stuff("reconnect\n");
    transmit(client);
  });
}

void Roster::enter_ending() {
  if (slots_.empty()) slots_.resize(1);
  for_each([&](Client& client) {
    if (client.connected()) send_back(client);
    if (client.state == State::kKnocking && client.is_local()) let_in(client);
  });
}

void Roster::finish_interlude() {
  match_.interludes.pop_front();
  for_each([&](Client& client) {
    if (!match_.has_something_to_show()) {
      dismiss(client, "The game is over.");
      client.state = State::kLeaving;  // Not freed, since the packet of one is being read.
      client.state_since = services_.now;
    } else if (client.state == State::kLoading) {
      send_back(client);
    }
  });
}

void Roster::broadcast(PrintLevel level, std::string_view text) const {
  for_each([&](Client& client) {
    if (client.spawned()) client.print(level, text);
  });
}

void Roster::announce(std::string_view text) const {
  for (Client* client : players()) client->print(PrintLevel::kHigh, text);
}

void Roster::transmit(Client& client, ByteView unreliable) {
  client.channel.write_packet(packet_, unreliable);
  do {
    services_.network.send(client.address, packet_.view());
    client.allowance().spend(packet_.size());
  } while (client.channel.write_fragment(packet_));
}

}  // namespace bulkhead
