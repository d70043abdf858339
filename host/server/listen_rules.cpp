#include "host/server/listen_rules.h"

#include "host/server/saves/save_folder.h"

namespace bulkhead {

ListenRules::ListenRules(Console& console, Services& services, Match& match, Roster& roster, Orders& orders)
    : services_(services), match_(match), roster_(roster), orders_(orders) {
  console.declare({.name = "pause",
                   .help = "Stops a single-player game, or lets it go on.",
                   .for_mods = false,
                   .run = [this](const Invocation&) { return toggle_pause(); }});
  console.declare({.name = "menu_loadgame",
                   .help =
                       "Offers the saves of a single-player game, or starts the level again if it has none. "
                       "Games ask for this when the player has died.",
                   .slow = true,
                   .run = [this](const Invocation& call) { return go_on_after_death(call.buffer.hold()); }});
}

Status ListenRules::toggle_pause() {
  if (!is_for_one()) return fail("pause: no single-player game is running; game_pause stops any other");
  paused_ = !paused_;
  roster_.announce(paused_ ? "The game is paused.\n" : "The game goes on.\n");
  return kOk;
}

Status ListenRules::go_on_after_death(CommandBuffer::Hold asker) {
  if (!is_for_one()) return fail("menu_loadgame: no single-player game is running");
  if (!SaveFolder(match_.files().folders()).list().empty()) {
    services_.local_player->offer_saves();
    return kOk;
  }
  // In a fresh game, since a key that the player has lost may have come from another level of the unit.
  return orders_.add_restart(*match_.plan.mod, std::move(asker));
}

void ListenRules::advance() {
  if (!match_.playing()) paused_ = false;
  // A client stays at its loading screen until it has had a frame.
  const Client* player = is_for_one() ? roster_.at(kLocalSlot) : nullptr;
  match_.waits_for_player = (away_ || paused_) && player != nullptr && player->has_had_frame;

  if (!match_.has_something_to_show()) services_.network.close();
}

}  // namespace bulkhead
