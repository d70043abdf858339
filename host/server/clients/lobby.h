#pragma once

#include <array>
#include <functional>

#include "host/server/access/access.h"
#include "host/server/clients/advert.h"

namespace bulkhead {

// Answers connectionless packets: queries, challenges, requests to connect and rcon. It never waits for the
// mod.
class Lobby {
 public:
  using Key = std::array<std::uint8_t, 32>;
  // Runs a command whose password was right.
  using Rcon = std::function<void(const Address& from, std::string_view command)>;

  // `key` is a random secret, from which challenges are derived so that none need be stored.
  Lobby(Services& services, Match& match, Roster& roster, Access& access, const Key& key, Rcon rcon)
      : services_(services),
        match_(match),
        roster_(roster),
        access_(access),
        key_(key),
        rcon_(std::move(rcon)) {}

  // `text` is what follows the packet's mark.
  void read(const Address& from, std::string_view text);

  // The serverinfo and the players, a line each, as browsers and masters are told.
  std::string status() const { return advert_.status(); }

 private:
  std::int32_t challenge_for(const Address& from, int periods_ago) const;
  void connect(const Address& from, const Words& head, std::string_view text);
  void admit(Knock knock, std::string_view sent_userinfo, const Client* earlier);
  void rcon(const Address& from, const Words& words);

  Services& services_;
  Match& match_;
  Roster& roster_;
  Access& access_;
  Advert advert_{services_, roster_, access_};
  Key key_;
  Rcon rcon_;
  TokenBucket complaints_{1};  // Lines in the log about wrong passwords.
};

}  // namespace bulkhead
