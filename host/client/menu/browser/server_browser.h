#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/client/menu/browser/server_status.h"
#include "host/core/events/tape.h"
#include "shared/base/bytes.h"
#include "shared/base/result.h"
#include "shared/base/time.h"
#include "shared/protocol/address.h"

namespace bulkhead::menu {

struct ListedServer {
  std::string address_text;  // As `connect` takes it.
  bool saved = false;        // It is in the address book, so it is listed even if it never answers.
  std::optional<Address> address{};
  std::optional<Time> asked{};
  std::optional<ServerStatus> status{};
  int ping = 0;           // In milliseconds.
  std::string problem{};  // Why there will be no status.
};

enum class ServerOrder { kName, kMap, kGame, kPlayers, kPing };

// Asks servers for their status, and lists the answers. Anyone can send one, so each counts only if it was
// asked for, soon after that, and once.
class ServerBrowser {
 public:
  static constexpr std::size_t kMaxServers = 256, kMaxLookups = 64;
  static constexpr int kLanPorts = 8;  // From the default one up.
  static constexpr Duration kPatience = std::chrono::seconds(3);

  using Send = std::function<void(const Address& to, ByteView packet)>;
  // It may wait. It is called on threads that may outlive the browser.
  using Resolve = std::function<Result<Address>(std::string_view text)>;

  ServerBrowser(Send send, Resolve resolve, Tape& tape = Tape::none());

  // Forgets all answers, and asks the local network and the `saved` servers.
  void refresh(const std::vector<std::string>& saved, Time now);
  // Lists a server as saved, or ceases to.
  void save(const std::string& address_text);
  void forget(const std::string& address_text);

  // Asks the servers whose addresses have been found, and gives up on those that are late.
  void update(Time now);
  bool take_packet(const Address& from, std::string_view text, Time now);

  bool is_searching(Time now) const;
  // The fullest or nearest first, or by the alphabet; those without a status are always last. The pointers
  // are good until the next change.
  std::vector<const ListedServer*> sorted(ServerOrder order, bool reversed = false) const;

 private:
  struct Lookup;

  void look_up(ListedServer& server);
  void ask(const Address& address) const;
  bool awaits_lan(Time now) const { return lan_asked_ && now - *lan_asked_ <= kPatience; }

  Send send_;
  Resolve resolve_;
  Tape& tape_;
  std::vector<ListedServer> servers_;
  std::vector<std::shared_ptr<Lookup>> lookups_;
  std::optional<Time> lan_asked_;
};

}  // namespace bulkhead::menu
