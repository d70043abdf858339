#include "host/client/app/rcon.h"

#include "host/core/net/resolve.h"

namespace bulkhead {

Rcon::Rcon(Console& console, Facilities& facilities, Navigator& navigator)
    : cvars_(console.cvars()),
      facilities_(facilities),
      navigator_(navigator),
      password_(
          console.cvars().declare({.name = "rcon_password", .help = "The password that `rcon` sends."})),
      address_(console.cvars().declare(
          {.name = "rcon_address", .help = "Where `rcon` sends to; empty for the server that you are on."})) {
  console.declare({.name = "rcon",
                   .arguments = "COMMAND",
                   .help = "Runs a command at a server's console.",
                   .run = [this](const Invocation& call) { return send(call); }});
}

Status Rcon::send(const Invocation& call) {
  if (password_.value.empty()) return fail("set rcon_password first");
  if (address_.value.empty() && !navigator_.remote()) return fail("join a server or set rcon_address first");
  const auto author_of = [&](const Cvar& cvar) { return cvars_.find(cvar.name)->author; };
  if (runs_unasked(call.rights)) return fail("an autoexec.cfg cannot use rcon, since it runs unasked");
  if ((address_.value.empty() ? navigator_.remote_chosen_by() : author_of(address_)) < author_of(password_)) {
    return fail(
        "a config chose where rcon would send your password; type rcon_address or `connect` yourself");
  }
  const Result<Address> to =
      address_.value.empty() ? *navigator_.remote() : resolve_server(address_.value, facilities_.tape);
  if (!to) return to.error();
  asked_ = *to;
  listens_until_ = facilities_.now + std::chrono::seconds(30);
  const bool blank = password_.value.find(' ') != std::string::npos;
  return navigator_.send(*to, as_bytes(fmt::format("{0}rcon {1}{2}{1} {3}", kConnectionless,
                                                   blank ? "\"" : "", password_.value, call.words.rest)));
}

bool Rcon::take(const Address& from, std::string_view text) {
  constexpr std::string_view kPrint = "print\n";
  if (from != asked_ || facilities_.now > listens_until_ || !text.starts_with(kPrint)) return false;
  facilities_.output.write_for_server(text.substr(0, text.find('\0')).substr(kPrint.size()), facilities_.now);
  return true;
}

}  // namespace bulkhead
