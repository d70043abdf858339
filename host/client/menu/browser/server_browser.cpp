#include "host/client/menu/browser/server_browser.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "host/core/net/resolve.h"
#include "shared/base/text.h"
#include "shared/protocol/netchan.h"

namespace bulkhead::menu {
namespace {

int milliseconds_in(Duration span) {
  return std::max<int>(std::chrono::duration_cast<std::chrono::milliseconds>(span).count(), 0);
}

bool is_pending(const ListedServer& server) { return !server.status && server.problem.empty(); }

std::pair<int, std::string> rank_of(const ListedServer& server, ServerOrder order) {
  const ServerStatus& status = *server.status;
  switch (order) {
    case ServerOrder::kName:
      return {0, to_lower(status.name)};
    case ServerOrder::kMap:
      return {0, to_lower(status.map)};
    case ServerOrder::kGame:
      return {0, to_lower(status.game)};
    case ServerOrder::kPlayers:
      return {-static_cast<int>(status.players.size()), ""};
    case ServerOrder::kPing:
      break;
  }
  return {server.ping, ""};
}

}  // namespace

// Shared with a thread that nobody waits for, since a name server can take half a minute to fail.
struct ServerBrowser::Lookup {
  std::string text;
  std::optional<Result<Address>> found;  // The thread's until `done`.
  std::atomic<bool> done = false;
};

ServerBrowser::ServerBrowser(Send send, Resolve resolve, Tape& tape)
    : send_(std::move(send)), resolve_(std::move(resolve)), tape_(tape) {}

void ServerBrowser::refresh(const std::vector<std::string>& saved, Time now) {
  servers_.clear();
  lan_asked_ = now;
  for (int i = 0; i < kLanPorts; i++) ask(Address::v4({255, 255, 255, 255}, kDefaultPort + i));
  for (const std::string& address_text : saved) save(address_text);
}

void ServerBrowser::save(const std::string& address_text) {
  const auto listed = std::ranges::find(servers_, address_text, &ListedServer::address_text);
  if (listed != servers_.end()) {
    listed->saved = true;
  } else {
    look_up(servers_.emplace_back(ListedServer{.address_text = address_text, .saved = true}));
  }
}

void ServerBrowser::forget(const std::string& address_text) {
  const auto listed = std::ranges::find(servers_, address_text, &ListedServer::address_text);
  if (listed == servers_.end()) return;
  listed->saved = false;
  if (!listed->status) servers_.erase(listed);
}

void ServerBrowser::look_up(ListedServer& server) {
  if (std::ranges::find(lookups_, server.address_text, &Lookup::text) != lookups_.end()) return;
  if (lookups_.size() == kMaxLookups) {
    server.problem = "Too many names are being looked up. Refresh in a while.";
    return;
  }
  const std::shared_ptr<Lookup> lookup = lookups_.emplace_back(std::make_shared<Lookup>());
  lookup->text = server.address_text;
  if (tape_.is_playing()) return;
  std::thread([lookup, resolve = resolve_] {
    lookup->found = resolve(lookup->text);
    lookup->done = true;
  }).detach();
}

void ServerBrowser::ask(const Address& address) const {
  send_(address, as_bytes(fmt::format("{}status\n", kConnectionless)));
}

void ServerBrowser::update(Time now) {
  std::erase_if(lookups_, [&](const std::shared_ptr<Lookup>& lookup) {
    const auto outcome =
        tape_.observe(Tape::Subject::kLookup, [&] { return lookup->done ? lookup->found : std::nullopt; });
    if (!outcome) return false;
    const auto server = std::ranges::find(servers_, lookup->text, &ListedServer::address_text);
    if (server == servers_.end() || server->address) return true;
    const Result<Address>& found = *outcome;
    if (!found) {
      server->problem = found.error().message;
      return true;
    }
    server->address = *found;
    server->asked = now;
    ask(*found);
    // It may have answered the broadcast already.
    std::erase_if(servers_, [&](const ListedServer& each) { return !each.saved && each.address == *found; });
    return true;
  });

  for (ListedServer& server : servers_) {
    if (is_pending(server) && server.asked && now - *server.asked > kPatience) server.problem = "No answer.";
  }
}

bool ServerBrowser::take_packet(const Address& from, std::string_view text, Time now) {
  const bool known = std::ranges::find(servers_, from, &ListedServer::address) != servers_.end();
  const bool local = awaits_lan(now) && from.port >= kDefaultPort && from.port < kDefaultPort + kLanPorts;
  if (!known && !local) return false;
  const std::optional<ServerStatus> status = read_server_status(text);
  if (!status) return false;

  if (!known && servers_.size() < kMaxServers) {
    servers_.push_back({.address_text = from.text(), .address = from, .asked = lan_asked_});
  }
  for (ListedServer& server : servers_) {
    if (server.address != from || !is_pending(server) || now - *server.asked > kPatience) continue;
    server.status = status;
    server.ping = milliseconds_in(now - *server.asked);
  }
  return true;
}

bool ServerBrowser::is_searching(Time now) const {
  return awaits_lan(now) || std::ranges::any_of(servers_, is_pending);
}

std::vector<const ListedServer*> ServerBrowser::sorted(ServerOrder order, bool reversed) const {
  std::vector<const ListedServer*> list;
  list.reserve(servers_.size());
  for (const ListedServer& server : servers_) list.push_back(&server);
  std::ranges::stable_sort(list, [&](const ListedServer* a, const ListedServer* b) {
    if (!a->status || !b->status) return a->status && !b->status;
    return reversed ? rank_of(*b, order) < rank_of(*a, order) : rank_of(*a, order) < rank_of(*b, order);
  });
  return list;
}

}  // namespace bulkhead::menu
