#pragma once

#include <deque>

#include "host/server/access/source_limit.h"
#include "host/server/clients/roster.h"

namespace bulkhead {

// Declares a cvar whose value is a Rate. `what` is the start of its help.
const Cvar& declare_rate(CvarTable& cvars, const char* name, const char* initial, std::string_view what,
                         const char* also = "");
inline Rate rate_of(const Cvar& cvar) { return *Rate::parse(cvar.value); }

// How often those who have no connection are listened to. Each `allows_` call counts one request.
class Throttle {
 public:
  Throttle(Services& services, const Roster& roster);

  // `ping` and `getchallenge`, whose answers are hardly longer than they are.
  bool allows_greeting(const Address& from);
  // `status` and `info`.
  bool allows_query(const Address& from);
  // Telling a source that may be forged what is wrong with its request to connect.
  bool allows_complaint(const Address& from);
  // A request to connect whose challenge was right.
  bool allows_connect(const Address& from);

  // Past the limit a password must not even be tried, or guessing would be no slower. One that then proves
  // right does not count.
  bool allows_password(const Address& from);
  void note_right_password();
  bool allows_rcon(const Address& from);
  void note_right_rcon(const Address& from);

 private:
  bool is_vouched_for(const Address& from) const;

  Services& services_;
  const Roster& roster_;
  const Cvar &status_limit_, &connect_limit_, &auth_limit_, &rcon_limit_;
  SourceLimit greetings_, queries_, complaints_, connects_, passwords_, rcons_;
  std::deque<AddressRange> admins_;  // The last to have known the rcon password.
};

// Takes no longer for a guess that starts right. Nothing matches an empty secret.
bool matches_secret(std::string_view guess, std::string_view secret);

}  // namespace bulkhead
