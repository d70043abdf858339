// Tells master servers, from which browsers get their lists, that this server exists. All of it is
// connectionless packets from the game's own socket:
//
//   ping                 to a master whose address has just been found, which answers `ack`
//   heartbeat\nSTATUS    every five minutes; STATUS is the answer to `status`
//   shutdown             when the server stops, or drops that master
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "host/core/net/resolver.h"
#include "host/server/clients/roster.h"
#include "shared/console/console.h"

namespace bulkhead {

class Masters {
 public:
  // `status` gives the text of a heartbeat.
  Masters(EventLoop& loop, Console& console, Services& services, Roster& roster,
          std::function<std::string()> status);

  void advance();
  Time deadline() const;

  void take_address(const LookupEvent& found);
  // Returns whether a connectionless packet's text was a master's to send, and needs no other reader.
  bool take_packet(const Address& from, std::string_view text);

 private:
  struct Master {
    std::string name;  // As it was typed.
    HostAndPort server;
    std::optional<Address> address{};
    std::string trouble{};  // With the last look-up.
    Time look_up_at{};      // kNever while one is under way.
    std::optional<Time> answered_at{};
  };

  Status set_masters(const Invocation& call);
  Status list_masters(const Invocation& call) const;
  Status beat_now();

  // Why nothing is to be sent; empty if it is.
  std::string_view obstacle() const;
  // Each once, however many names lead to it.
  std::set<Address> addresses() const;
  void warn_of_cvar();
  void follow_server();
  void beat_soon();
  void send_heartbeat(const Address& to) const;
  // Unless one of the masters still has that address.
  void take_leave_of(const Address& address) const;

  Services& services_;
  Roster& roster_;
  std::function<std::string()> status_;
  Resolver resolver_;
  std::vector<Master> masters_;

  std::optional<Network::Endpoint> listed_;  // None while masters are told nothing.
  std::size_t cvars_searched_ = 0;
  const CvarTable::Entry* stray_cvar_ = nullptr;
  bool had_players_ = false, has_warned_ = false;
  Time beat_at_ = kNever;
  Time early_beats_paid_at_{};

  const Cvar& public_ = services_.cvars.declare(
      {.name = "public",
       .help = "Whether the masters that `setmaster` names are told of this server. Unless it has been set, "
               "`setmaster` sets it to 1.",
       .check = number_between(0, 1)});
};

}  // namespace bulkhead
