#pragma once

#include "host/client/app/navigator.h"
#include "host/client/app/shell.h"
#include "host/client/input/bindings.h"
#include "host/client/menu/menu.h"

namespace bulkhead {

// Gives each key and motion to whatever has the player's attention: the console, the menu, the chat line or
// the game, in that order. The console's key and Escape cannot be bound, so there is always a way out.
class Focus {
 public:
  Focus(Facilities& facilities, Shell& shell, Navigator& navigator, Menu& menu, Bindings& bindings,
        Controls& controls)
      : facilities_(facilities),
        shell_(shell),
        navigator_(navigator),
        menu_(menu),
        bindings_(bindings),
        controls_(controls) {}

  void take(const InputEvent& event);
  // Once a frame, after commands have run. Keys that are down are let go if the game has lost the focus.
  void settle();

  bool game_has_it() const;
  bool wants_mouse() const;
  void toggle_console();

 private:
  bool take_fixed_key(const KeyEvent& key);
  void take_escape();
  void take_for_game(const InputEvent& event);
  void release(Key key);

  Facilities& facilities_;
  Shell& shell_;
  Navigator& navigator_;
  Menu& menu_;
  Bindings& bindings_;
  Controls& controls_;
  bool window_has_it_ = true, game_had_it_ = false, asked_to_put_away_ = false;
};

}  // namespace bulkhead
