#pragma once

#include "host/client/app/navigator.h"
#include "host/client/app/shell.h"
#include "host/client/input/bindings.h"
#include "host/client/menu/menu.h"
#include "host/client/module/module_inbox.h"

namespace bulkhead {

// Gives each key and motion to whatever has the player's attention: the console, the menu, the chat line,
// a client module or the game, in that order. The console's key and Escape cannot be bound, so there is
// always a way out.
class Focus {
 public:
  Focus(Facilities& facilities, Shell& shell, Navigator& navigator, Menu& menu, Bindings& bindings,
        Controls& controls, ModuleInbox& module)
      : facilities_(facilities),
        shell_(shell),
        navigator_(navigator),
        menu_(menu),
        bindings_(bindings),
        controls_(controls),
        module_(module) {}

  // Once a frame, before the new events: what a client module has had its say on.
  void take_declined_keys();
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
  void press(Key key);
  void release(Key key);

  Facilities& facilities_;
  Shell& shell_;
  Navigator& navigator_;
  Menu& menu_;
  Bindings& bindings_;
  Controls& controls_;
  ModuleInbox& module_;
  bool window_has_it_ = true, game_had_it_ = false, asked_to_put_away_ = false;
};

}  // namespace bulkhead
