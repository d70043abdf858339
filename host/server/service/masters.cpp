#include "host/server/service/masters.h"

#include <algorithm>
#include <set>
#include <utility>

#include "host/server/clients/connectionless.h"
#include "host/server/service/consent.h"

namespace bulkhead {
namespace {

constexpr std::uint16_t kMasterPort = 27900;
constexpr std::size_t kMostMasters = 8;
constexpr Duration kBetweenHeartbeats = std::chrono::minutes(5);
constexpr Duration kBetweenLookups = std::chrono::hours(1);
constexpr Duration kBetweenFailedLookups = std::chrono::minutes(1);

// Anyone can join and leave, and must not be able to flood a master that way.
constexpr Duration kBetweenEarlyBeats = std::chrono::seconds(15);
constexpr int kEarlyBeatsAtOnce = 4;

}  // namespace

Masters::Masters(EventLoop& loop, Console& console, Services& services, Roster& roster,
                 std::function<std::string()> status)
    : services_(services), roster_(roster), status_(std::move(status)), resolver_(loop) {
  console.declare({.name = "setmaster",
                   .arguments = "[HOST[:PORT]...]",
                   .help = "Names up to 8 master servers to be listed on, in place of the last; the port is "
                           "27900 unless it is given.",
                   .for_mods = false,
                   .gives_way = true,
                   .run = [this](const Invocation& call) { return set_masters(call); }});
  console.declare({.name = "listmasters",
                   .help = "Lists the master servers, with their addresses and when they last answered.",
                   .for_mods = false,
                   .gives_way = true,
                   .run = [this](const Invocation& call) { return list_masters(call); }});
  console.declare({.name = "heartbeat",
                   .help = "Tells the master servers of this server now, rather than within 5 minutes.",
                   .for_mods = false,
                   .gives_way = true,
                   .run = [this](const Invocation&) { return beat_now(); }});
}

Status Masters::set_masters(const Invocation& call) {
  if (!services_.settings.is_dedicated()) return fail("setmaster: only a dedicated server can be listed");
  if (Status allowed = check_consent(call, services_.settings); !allowed) return allowed;

  std::vector<Master> chosen;
  const Words names = split_words(call.words.join(1));  // Some configs quote the whole list.
  for (std::size_t i = 0; i < names.size(); i++) {
    const Result<HostAndPort> server = HostAndPort::parse(to_lower(names[i]), kMasterPort);
    if (!server) return fail("setmaster: {}", server.error().message);
    const auto is_it = [&](const Master& master) { return master.server == *server; };
    if (std::ranges::any_of(chosen, is_it)) continue;
    if (chosen.size() == kMostMasters) {
      call.print("setmaster: only the first {} masters are used\n", kMostMasters);
      break;
    }
    const auto known = std::ranges::find_if(masters_, is_it);
    chosen.push_back(known != masters_.end() ? *known : Master{std::string(names[i]), *server});
  }

  const std::set<Address> before = addresses();
  masters_ = std::move(chosen);
  for (const Address& address : before) take_leave_of(address);
  if (masters_.empty()) return kOk;
  if (public_.value.empty()) services_.cvars.force(public_, "1");
  if (!public_.is_on()) call.print("The masters are told nothing until public is 1\n");
  return kOk;
}

Status Masters::list_masters(const Invocation& call) const {
  if (masters_.empty()) {
    call.print("There are no masters; `setmaster HOST` names one\n");
    return kOk;
  }
  call.print("num {:<28} {:>9} address\n", "master", "last ack");
  int number = 0;
  for (const Master& master : masters_) {
    const std::string answered =
        master.answered_at
            ? fmt::format("{} s", (services_.now - *master.answered_at) / std::chrono::seconds(1))
            : "never";
    const std::string unknown = master.trouble.empty() ? "not looked up yet" : master.trouble;
    call.print("{:3} {:<28} {:>9} {}\n", ++number, master.name, answered,
               master.address ? master.address->text() : unknown);
  }
  if (!obstacle().empty()) call.print("Nothing is sent, since {}\n", obstacle());
  return kOk;
}

Status Masters::beat_now() {
  if (!obstacle().empty()) return fail("heartbeat: nothing is sent, since {}", obstacle());
  beat_soon();
  return kOk;
}

std::string_view Masters::obstacle() const {
  if (masters_.empty()) return "`setmaster` has named no master";
  if (!public_.is_on()) return "public is not 1";
  if (services_.network.is_diverted() || !services_.network.endpoint()) return "the server has no socket";
  return services_.settings.mapname.value.empty() ? "no map is running" : "";
}

void Masters::advance() {
  warn_of_cvar();
  follow_server();
  if (!listed_) return;
  for (Master& master : masters_) {
    if (services_.now < master.look_up_at) continue;
    master.look_up_at = kNever;
    resolver_.look_up(master.name, master.server);
  }
  if (services_.now < beat_at_) return;
  beat_at_ = services_.now + kBetweenHeartbeats;
  for (const Address& address : addresses()) send_heartbeat(address);
}

Time Masters::deadline() const {
  if (!listed_) return kNever;
  Time deadline = beat_at_;
  for (const Master& master : masters_) deadline = std::min(deadline, master.look_up_at);
  return deadline;
}

void Masters::warn_of_cvar() {
  if (std::exchange(cvars_searched_, services_.cvars.size()) != services_.cvars.size())
    stray_cvar_ = services_.cvars.find("setmaster");
  if (has_warned_ || stray_cvar_ == nullptr || stray_cvar_->cvar.value.empty()) return;
  has_warned_ = true;
  services_.log.line(
      "`set setmaster` only makes a cvar, here as in other engines; to be listed, write `setmaster HOST...`");
}

void Masters::follow_server() {
  if (!obstacle().empty()) {
    if (listed_ && public_.is_on()) {
      for (const Address& address : addresses()) send_connectionless(services_.network, address, "shutdown");
    }
    listed_.reset();
    return;
  }
  bool has_players = false;
  roster_.for_each([&](const Client& client) { has_players = has_players || client.connected(); });
  const bool has_changed = std::exchange(had_players_, has_players) != has_players;
  if (!has_changed && listed_ == services_.network.endpoint()) return;
  if (!listed_) beat_at_ = kNever;
  listed_ = services_.network.endpoint();
  beat_soon();
}

void Masters::beat_soon() {
  const Time allowed_at =
      std::max(services_.now, early_beats_paid_at_ - (kEarlyBeatsAtOnce - 1) * kBetweenEarlyBeats);
  if (beat_at_ <= allowed_at) return;
  beat_at_ = allowed_at;
  early_beats_paid_at_ = std::max(early_beats_paid_at_, services_.now) + kBetweenEarlyBeats;
}

// A name server that fails now says nothing against the address that it gave before.
void Masters::take_address(const LookupEvent& found) {
  const auto master = std::ranges::find(masters_, found.name, &Master::name);
  if (master == masters_.end()) return;
  master->look_up_at = services_.now + (found.trouble.empty() ? kBetweenLookups : kBetweenFailedLookups);
  if (std::exchange(master->trouble, found.trouble) != found.trouble && !found.trouble.empty())
    services_.log.line("Master {}: {}; it will be tried again", master->name, found.trouble);
  if (!found.trouble.empty() || master->address == found.address) return;

  const bool is_new = !addresses().contains(found.address);
  master->answered_at.reset();
  if (const std::optional<Address> before = std::exchange(master->address, found.address))
    take_leave_of(*before);
  services_.log.line("Master {} is at {}", master->name, found.address.text());
  if (!listed_ || !is_new) return;
  send_connectionless(services_.network, found.address, "ping");
  send_heartbeat(found.address);
}

// Some masters answer from another port.
bool Masters::take_packet(const Address& from, std::string_view text) {
  if (!text.starts_with("ack")) return false;
  for (Master& master : masters_) {
    if (master.address && master.address->ip == from.ip) master.answered_at = services_.now;
  }
  return true;
}

std::set<Address> Masters::addresses() const {
  std::set<Address> all;
  for (const Master& master : masters_) {
    if (master.address) all.insert(*master.address);
  }
  return all;
}

void Masters::send_heartbeat(const Address& to) const {
  send_connectionless(services_.network, to, "heartbeat\n" + status_());
}

void Masters::take_leave_of(const Address& address) const {
  if (listed_ && public_.is_on() && !addresses().contains(address))
    send_connectionless(services_.network, address, "shutdown");
}

}  // namespace bulkhead
