#pragma once

#include "host/server/access/access.h"
#include "host/server/clients/extensions.h"

namespace bulkhead {

// Leads clients into the level. A client loads by echoing each command that it is sent:
//
//   new                   serverdata, then "cmd configstrings ID 0"
//   configstrings ID N    a packet of them from N on, then the next request, or "cmd baselines ID 0"
//   baselines ID N        likewise, and in the end "precache ID"
//   begin ID              it is in the level
//
// Where there is compression, `new` gets all of it at once, up to "precache ID". In an interlude, it gets
// only a serverdata that names it, and the local player's `nextserver ID` ends it.
class Usher {
 public:
  Usher(Services& services, Match& match, Roster& roster, Access& access, Extensions& extensions)
      : services_(services), match_(match), roster_(roster), access_(access), extensions_(extensions) {}

  // Returns whether it is one of those commands.
  bool take(Client& client, const Words& words);

 private:
  void continue_loading(Client& client, const Words& words);
  void follow_interlude(Client& client, const Words& words);
  void begin_loading(Client& client, std::optional<ClientSlot> slot, std::string_view title);
  MoveStyle style_for(const Dialect& dialect) const;
  void send_level(Client& client);
  void send_packed_state(Client& client);
  void send_configstrings(Client& client, int first);
  void send_baselines(Client& client, int first);
  void begin(Client& client);

  const Cvar& declare_trait(const char* name, const std::string& what);

  Services& services_;
  Match& match_;
  Roster& roster_;
  Access& access_;
  Extensions& extensions_;
  std::int32_t last_load_id_ = 0;

  const Cvar& strafe_jumps_ = declare_trait("sv_strafejump_hack", "may jump at once after a hard landing");
  const Cvar& water_jumps_ =
      declare_trait("sv_waterjump_hack", "swim up at the same speed at any frame rate");
};

}  // namespace bulkhead
