#pragma once

#include "host/server/clients/roster.h"
#include "shared/console/console.h"

namespace bulkhead {

// What the admin has clients told as they come: where to download from, a message, and commands to run. It
// declares addstuffcmd, delstuffcmd and liststuffcmds.
class Welcome {
 public:
  Welcome(Console& console, Services& services);

  // The packet that admits a client.
  std::string acceptance(const Dialect& dialect) const;
  // When it asks for a level. It is greeted only the first time.
  void greet(Client& client) const;
  // Each time that it enters a level.
  void usher_in(Client& client) const;

 private:
  using Commands = std::vector<std::string>;

  static Status check_url(std::string_view text);
  static Status add(const Invocation& call, Commands& commands);
  static Status remove(const Invocation& call, Commands& commands);
  static Status list(const Invocation& call, Commands& commands);
  // A command whose first argument chooses the list that it acts on.
  void declare(Console& console, CommandSpec spec, Status (*act)(const Invocation&, Commands&));

  Services& services_;
  Commands on_connect_, on_begin_;

  const Cvar& download_server_ = services_.cvars.declare(
      {.name = "sv_downloadserver",
       .help = "The http:// or https:// address under which clients find the game's files, as GAME/FILE.",
       .check = check_url});
  const Cvar& connect_message_ =
      services_.cvars.declare({.name = "sv_connectmessage",
                               .help = "What each player is told on connecting; \\n starts a new line.",
                               .mod = ModAccess::kWrite});
};

}  // namespace bulkhead
