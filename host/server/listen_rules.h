#pragma once

#include "host/server/clients/roster.h"
#include "host/server/match/orders.h"
#include "shared/console/console.h"

namespace bulkhead {

// What only a listen server does: a game for one waits for its player, and offers saves when they die; and
// there is no socket while there is no game.
class ListenRules {
 public:
  // Declares pause and menu_loadgame.
  ListenRules(Console& console, Services& services, Match& match, Roster& roster, Orders& orders);
  ListenRules(const ListenRules&) = delete;
  ListenRules& operator=(const ListenRules&) = delete;

  void set_player_away(bool away) { away_ = away; }

  // After commands have run, and before a frame may start.
  void advance();

 private:
  bool is_for_one() const { return match_.playing() && roster_.size() == 1; }
  Status toggle_pause();
  Status go_on_after_death(CommandBuffer::Hold asker);

  Services& services_;
  Match& match_;
  Roster& roster_;
  Orders& orders_;
  bool away_ = false, paused_ = false;
};

}  // namespace bulkhead
