#pragma once

#include "host/server/clients/downloads.h"
#include "host/server/clients/usher.h"
#include "shared/protocol/client_messages.h"

namespace bulkhead {

// Reads the packets of connected clients. It passes their moves, and the commands that are not the engine's,
// on to the mod.
class ClientReader {
 public:
  ClientReader(Services& services, Match& match, Roster& roster, Access& access, Extensions& extensions)
      : services_(services),
        match_(match),
        roster_(roster),
        access_(access),
        extensions_(extensions),
        usher_(services, match, roster, access, extensions),
        downloads_(services, match) {}

  void read(const PacketEvent& packet);
  // How long packets may now wait to be read.
  Duration patience() const;

 private:
  void read_messages(Client& client, const Netchan::Incoming& incoming);
  void take_moves(Client& client, std::int32_t last_frame,
                  std::span<const std::span<const UserCmd>> by_packet, std::uint32_t lost);
  void take_setting(Client& client, const SettingMessage& setting);
  void change_userinfo(Client& client, std::string_view sent);
  void run_command(Client& client, std::string_view text);

  Services& services_;
  Match& match_;
  Roster& roster_;
  Access& access_;
  Extensions& extensions_;
  Usher usher_;
  Downloads downloads_;

  const Cvar& packet_delay_ =
      services_.cvars.declare({.name = "sv_packet_delay",
                               .initial = "10",
                               .help = "Milliseconds for which a busy server lets queries gather, to read "
                                       "them together. With 0, moves too are read as they come.",
                               .check = number_between(0, 10)});
};

}  // namespace bulkhead
