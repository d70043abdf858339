#pragma once

#include "host/server/access/access.h"
#include "host/server/clients/downloads.h"
#include "host/server/clients/roster.h"
#include "shared/protocol/client_messages.h"

namespace bulkhead {

// Reads the packets of connected clients. It answers the commands by which they load a level, and passes
// their moves and all other commands on to the mod. A client loads by echoing each command that it is sent:
//
//   new                   serverdata, then "cmd configstrings ID 0"
//   configstrings ID N    a packet of them from N on, then the next request, or "cmd baselines ID 0"
//   baselines ID N        likewise, and in the end "precache ID"
//   begin ID              it is in the level
//
// In an interlude, `new` gets only a serverdata that names it, and the local player's `nextserver ID` ends
// it.
class ClientReader {
 public:
  ClientReader(Services& services, Match& match, Roster& roster, Access& access)
      : services_(services), match_(match), roster_(roster), access_(access), downloads_(services, match) {}

  void read(const PacketEvent& packet);
  // How long packets may now wait to be read.
  Duration patience() const;

 private:
  void read_messages(Client& client, const Netchan::Incoming& incoming);
  void take_moves(Client& client, const MoveMessage& message, std::uint32_t lost);
  void change_userinfo(Client& client, std::string_view sent);
  void run_command(Client& client, std::string_view text);
  void continue_loading(Client& client, const Words& words);
  void follow_interlude(Client& client, const Words& words);
  void begin_loading(Client& client);
  void send_level(Client& client);
  void send_configstrings(Client& client, int first);
  void send_baselines(Client& client, int first);
  void begin(Client& client);

  Services& services_;
  Match& match_;
  Roster& roster_;
  Access& access_;
  Downloads downloads_;
  std::int32_t last_load_id_ = 0;

  const Cvar& packet_delay_ = services_.cvars.declare(
      {.name = "sv_packet_delay",
       .initial = "10",
       .help =
           "Milliseconds for which a busy server lets packets gather, to read them together. Moves and pings "
           "are not affected, but answers to queries are.",
       .check = number_between(0, 10)});
};

}  // namespace bulkhead
