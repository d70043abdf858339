#pragma once

#include "host/server/access/throttle.h"

namespace bulkhead {

// The rules for those who are in: how fast they move, how often they change their names, and how long they
// idle. The local player is held to none.
class Conduct {
 public:
  enum class Move { kReceived, kGuessed };

  Conduct(Services& services, const Match& match, Roster& roster)
      : services_(services), match_(match), roster_(roster) {}

  // Whether the mod is to run it.
  bool allows_move(Client& client, const UserCmd& move, Move kind) const;
  // `name` is the first word of a command from the client.
  void note_command(Client& client, std::string_view name) const;
  // Cleaned userinfo, with the old name if the new one comes too soon.
  std::string with_allowed_name(Client& client, std::string userinfo) const;

  // Drops the idle, and tells of new names.
  void sweep();

 private:
  void tell_of_new_name(Client& client) const;

  Services& services_;
  const Match& match_;
  Roster& roster_;

  const Cvar& enforce_time_ = services_.cvars.declare(
      {.name = "sv_enforcetime",
       .initial = "1",
       .help = "Whether a player's moves are dropped once they add up to more time than has passed, as in a "
               "speed cheat.",
       .mod = ModAccess::kWrite,
       .check = number_between(0, 1000000)});
  const Cvar& idle_kick_ = services_.cvars.declare(
      {.name = "sv_idlekick",
       .initial = "0",
       .help =
           "Seconds without moving, firing, chatting or downloading after which a player is dropped; 0 for "
           "never.",
       .check = number_between(0, 10000000)});
  const Cvar& name_change_limit_ = declare_rate(services_.cvars, "sv_namechange_limit", "5/min",
                                                "How often a player may change their name");
  const Cvar& show_name_changes_ = services_.cvars.declare(
      {.name = "sv_show_name_changes",
       .initial = "0",
       .help = "Whose new names everyone is told of: 0 nobody's, 1 those of players in the level, 2 also of "
               "those who are loading it.",
       .mod = ModAccess::kWrite,
       .check = number_between(0, 2)});
};

}  // namespace bulkhead
