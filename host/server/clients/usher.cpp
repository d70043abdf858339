#include "host/server/clients/usher.h"

#include "shared/base/text.h"

namespace bulkhead {
namespace {

// Leaves room in the packet for the next request.
constexpr std::size_t kLoadingBytes = kMaxPayload - 48;

}  // namespace

const Cvar& Usher::declare_trait(const char* name, const std::string& what) {
  return services_.cvars.declare(
      {.name = name,
       .initial = services_.settings.is_dedicated() ? "1" : "0",
       .help = "Which players " + what +
               ", from their next level on: 0 none, 1 those whose protocol lets them predict it, 2 all.",
       .check = number_between(0, 2)});
}

bool Usher::take(Client& client, const Words& words) {
  constexpr std::string_view kCommands[] = {"new", "configstrings", "baselines", "begin", "nextserver"};
  if (std::ranges::count(kCommands, words[0]) == 0) return false;
  match_.in_interlude() ? follow_interlude(client, words) : continue_loading(client, words);
  return true;
}

void Usher::continue_loading(Client& client, const Words& words) {
  // Until the level is ready there is nothing to send. The client is then told to ask again.
  if (!match_.playing() || client.standing != Client::Standing::kAdmitted || client.spawned()) return;
  // A client that was downloading has missed the change of level, and carries on with the old one.
  if (words[0] == "new" || (words[0] == "begin" && client.state == Client::State::kWaiting))
    return send_level(client);
  if (client.state != Client::State::kLoading || parse_number<std::int32_t>(words[1]) != client.load_id)
    return;

  const int first = std::max(parse_number<int>(words[2]).value_or(0), 0);
  if (words[0] == "configstrings") send_configstrings(client, first);
  if (words[0] == "baselines") send_baselines(client, first);
  if (words[0] == "begin") begin(client);
}

void Usher::follow_interlude(Client& client, const Words& words) {
  if (match_.playing() && client.standing != Client::Standing::kAdmitted) return;
  if (words[0] == "new") {
    begin_loading(client, std::nullopt, match_.interludes.front());
  } else if (words[0] == "nextserver" && client.is_local() && client.state == Client::State::kLoading &&
             parse_number<std::int32_t>(words[1]) == client.load_id) {
    roster_.finish_interlude();
  }
}

MoveStyle Usher::style_for(const Dialect& dialect) const {
  const auto allows = [](const Cvar& cvar, bool is_told) { return cvar.integer() >= (is_told ? 1 : 2); };
  return dialect.move_style()
      .with(MoveStyle::kNoLandingPause, allows(strafe_jumps_, !dialect.is_original()))
      .with(MoveStyle::kNoPaddling, allows(water_jumps_, dialect.is_q2pro()));
}

void Usher::begin_loading(Client& client, std::optional<ClientSlot> slot, std::string_view title) {
  client.state = Client::State::kLoading;
  client.load_id = last_load_id_ = last_load_id_ % 0x7fffffff + 1;
  client.move_style = style_for(client.dialect());
  client.send(server_data_message({client.load_id, services_.settings.gamedir.value, slot, title, false,
                                   client.dialect(), client.move_style}));
}

void Usher::send_level(Client& client) {
  begin_loading(client, client.slot, match_.level->configstrings[kCsName]);
  client.cadence = Cadence(match_.level->frame_divisor);
  extensions_.introduce_level(client);
  access_.welcome.greet(client);
  if (client.dialect().has_zlib && client.packer.allows(services_.now)) return send_packed_state(client);
  client.stuff(fmt::format("cmd configstrings {} 0\n", client.load_id));
}

void Usher::send_packed_state(Client& client) {
  constexpr std::size_t kCost =
      128 << 10;  // Enough for the largest, so a client gets at most 16 in a second.
  std::vector<Bytes> messages;
  for (const auto& [index, text] : match_.level->list_configstrings()) {
    for (Bytes& message : configstring_messages(index, text)) messages.push_back(std::move(message));
  }
  for (const WireEntity& baseline : match_.level->baselines) {
    if (baseline.number != 0) messages.push_back(baseline_message(baseline, client.dialect()));
  }
  client.packer.spend(kCost);
  for (const Bytes& message : pack_messages(messages)) client.send(message);
  client.stuff(fmt::format("precache {}\n", client.load_id));
}

void Usher::send_configstrings(Client& client, int first) {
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

void Usher::send_baselines(Client& client, int first) {
  std::size_t bytes = 0;
  for (int number = first; number < kMaxEdicts; number++) {
    const WireEntity& baseline = match_.level->baselines[number];
    if (baseline.number == 0) continue;
    const Bytes message = baseline_message(baseline, client.dialect());
    bytes += message.size();
    if (bytes > kLoadingBytes)
      return client.stuff(fmt::format("cmd baselines {} {}\n", client.load_id, number));
    client.send(message);
  }
  client.stuff(fmt::format("precache {}\n", client.load_id));
}

void Usher::begin(Client& client) {
  client.state = Client::State::kSpawned;
  client.download = {};
  access_.welcome.usher_in(client);
  match_.tell({input::ClientBegin{}, client.slot});
}

}  // namespace bulkhead
