#pragma once

#include "host/server/clients/roster.h"
#include "host/server/match/orders.h"

namespace bulkhead {

// Starts an old deathmatch level again while no person is there to mind. Mods keep a level's time in a float,
// which after some hours is too coarse for a tenth of a second: lifts overshoot and weapons stutter.
class MapRenewal {
 public:
  MapRenewal(Services& services, Match& match, Roster& roster, Orders& orders)
      : services_(services), match_(match), roster_(roster), orders_(orders) {}

  // Returns whether it has given an order.
  bool advance();

 private:
  bool is_old() const;
  bool is_free_to_renew() const;

  Services& services_;
  Match& match_;
  Roster& roster_;
  Orders& orders_;
  bool has_tried_ = false;  // On this level.

  const Cvar& max_age_ = services_.cvars.declare(
      {.name = "sv_max_map_age",
       .initial = "6",
       .help =
           "Hours of game time after which a deathmatch map is started again, once no client is connected, "
           "since a mod's clock grows coarse; 0 for never.",
       .check = number_between(0, 100000)});
};

}  // namespace bulkhead
