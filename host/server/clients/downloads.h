#pragma once

#include "host/server/clients/client.h"
#include "host/server/match/match.h"

namespace bulkhead {

// Sends clients the assets that they lack, a chunk for each request. Only assets: the kind of a file is told
// by its extension, so no config, log, save or library is ever sent, and nothing that a mod wrote. The
// level's QuakeC goes by its checksum.
class Downloads {
 public:
  Downloads(Services& services, Match& match) : services_(services), match_(match) {}

  // `offset` is how much of it the client has from an earlier attempt, or empty. R1Q2 asks for compression
  // by `option`.
  void begin(Client& client, std::string_view name, std::string_view offset, std::string_view option);
  void send_next(Client& client);

 private:
  bool allowed(std::string_view name) const;
  std::shared_ptr<const Bytes> open(Client& client, std::string_view name);

  Services& services_;
  Match& match_;
  const Cvar& map_sent_message_ = services_.cvars.declare(
      {.name = "sv_mapdownload_ok_message",
       .help = "What a player is told on starting to download a map; \\n starts a new line."});
  const Cvar& map_refused_message_ = services_.cvars.declare(
      {.name = "sv_mapdownload_denied_message",
       .help = "What a player is told who cannot download a map; \\n starts a new line."});
  // After a map change everyone wants the same file.
  std::string latest_where_;
  std::weak_ptr<const Bytes> latest_;
};

}  // namespace bulkhead
