#include "host/server/access/throttle.h"

#include <algorithm>

namespace bulkhead {
namespace {

using Total = SourceLimit::Total;

// A full server's players may all be behind one router, and ask several times each.
constexpr Rate kGreetingRate{std::chrono::milliseconds(10), 2000};
constexpr Rate kComplaintRate{std::chrono::milliseconds(100), 300};
constexpr std::size_t kAdminsRemembered = 32;

}  // namespace

const Cvar& declare_rate(CvarTable& cvars, const char* name, const char* initial, std::string_view what,
                         const char* also) {
  return cvars.declare({.name = name,
                        .initial = initial,
                        .help = fmt::format("{}, as LIMIT[/PERIOD[s|m|h]][*BURST]; 0 for no limit.", what),
                        .also = also,
                        .check = Rate::check});
}

Throttle::Throttle(Services& services, const Roster& roster)
    : services_(services),
      roster_(roster),
      status_limit_(declare_rate(services.cvars, "sv_status_limit", "15*20",
                                 "How often one address is answered a status or info query",
                                 "sv_ratelimit_status")),
      connect_limit_(
          declare_rate(services.cvars, "sv_connect_limit", "10*512", "How often one address may connect")),
      auth_limit_(declare_rate(services.cvars, "sv_auth_limit", "1",
                               "How often one address may connect with a wrong password")),
      rcon_limit_(declare_rate(services.cvars, "sv_rcon_limit", "1",
                               "How often one address may send rcon with a wrong password")) {}

// With no total, forged sources cannot keep anyone from joining, and gain their sender nothing.
bool Throttle::allows_greeting(const Address& from) {
  return greetings_.take(from, kGreetingRate, Total::kOpen, services_.now);
}

bool Throttle::allows_query(const Address& from) {
  return queries_.take(from, rate_of(status_limit_), Total::kCapped, services_.now);
}

bool Throttle::allows_complaint(const Address& from) {
  return complaints_.take(from, kComplaintRate, Total::kCapped, services_.now);
}

bool Throttle::allows_connect(const Address& from) {
  return connects_.take(from, rate_of(connect_limit_), Total::kOpen, services_.now);
}

bool Throttle::allows_password(const Address& from) {
  return passwords_.take(from, rate_of(auth_limit_), Total::kCapped, services_.now);
}

void Throttle::note_right_password() { passwords_.give_back(rate_of(auth_limit_)); }

// A guess needs no answer to do harm, so it can come from a forged source, and the total must hold.
bool Throttle::allows_rcon(const Address& from) {
  return rcons_.take(from, rate_of(rcon_limit_), is_vouched_for(from) ? Total::kOpen : Total::kCapped,
                     services_.now);
}

void Throttle::note_right_rcon(const Address& from) {
  rcons_.give_back(rate_of(rcon_limit_));
  std::erase(admins_, SourceLimit::source_of(from));
  admins_.push_back(SourceLimit::source_of(from));
  if (admins_.size() > kAdminsRemembered) admins_.pop_front();
}

// There are only so many of these, whatever is forged.
bool Throttle::is_vouched_for(const Address& from) const {
  bool plays = false;
  roster_.for_each(
      [&](const Client& client) { plays = plays || (client.spawned() && client.address.ip == from.ip); });
  return plays || std::ranges::count(admins_, SourceLimit::source_of(from)) > 0;
}

bool matches_secret(std::string_view guess, std::string_view secret) {
  if (secret.empty()) return false;
  std::size_t difference = guess.size() ^ secret.size();
  for (std::size_t i = 0; i < guess.size(); i++)
    difference |= static_cast<unsigned char>(guess[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

}  // namespace bulkhead
