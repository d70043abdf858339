#pragma once

#include "host/server/access/bans.h"
#include "host/server/access/throttle.h"

namespace bulkhead {

// Decides on a request to connect, before the mod hears of it.
class Admission {
 public:
  struct Refusal {
    std::string reason;
    std::string elsewhere{};  // A server to send the client to instead.
  };

  Admission(Services& services, const Roster& roster, Bans& bans, Throttle& throttle)
      : services_(services), roster_(roster), bans_(bans), throttle_(throttle) {}

  // `earlier` is the connection that this one would replace, or null. `userinfo` has been cleaned.
  std::optional<Refusal> refusal_for(const Address& from, const Client* earlier, std::string_view userinfo);

  // Cleaned userinfo, less a `password` that is one of the server's own.
  std::string without_secrets(std::string userinfo) const;
  // Those that need no password. There is always one.
  int public_slots() const;

 private:
  // Whether it opens the reserved slots.
  Result<bool> try_password(const Address& from, std::string_view password);
  bool is_secret(std::string_view password) const;

  Services& services_;
  const Roster& roster_;
  Bans& bans_;
  Throttle& throttle_;

  const Cvar& password_ = services_.cvars.declare(
      {.name = "sv_password",
       .help = "What players must have in their `password` to connect; empty for none. It opens the reserved "
               "slots too.",
       .mod = ModAccess::kNone});
  const Cvar& reserved_password_ = services_.cvars.declare(
      {.name = "sv_reserved_password",
       .help = "The `password` that opens the reserved slots; if it is empty, none does.",
       .mod = ModAccess::kNone});
  const Cvar& reserved_slots_ = services_.cvars.declare(
      {.name = "sv_reserved_slots",
       .initial = "0",
       .help = "How many of maxclients are kept for those who know sv_reserved_password.",
       .check = number_between(0, 256)});
  const Cvar& locked_ = services_.cvars.declare({.name = "sv_locked",
                                                 .initial = "0",
                                                 .help = "Whether new players are refused.",
                                                 .check = number_between(0, 1)});
  const Cvar& ip_limit_ = services_.cvars.declare(
      {.name = "sv_iplimit",
       .initial = "0",
       .help = "How many players may come from one IPv4 address or IPv6 /48 network; 0 for any number.",
       .check = number_between(0, 65535)});
  const Cvar& redirect_address_ = services_.cvars.declare(
      {.name = "sv_redirect_address",
       .help = "The server, as HOST[:PORT], that players are sent to when this one is full.",
       .check = check_host});

  static Status check_host(std::string_view text);
};

}  // namespace bulkhead
