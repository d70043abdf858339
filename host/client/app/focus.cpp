#include "host/client/app/focus.h"

#include "host/client/hud/stats.h"

namespace bulkhead {

bool Focus::game_has_it() const {
  Hud& hud = facilities_.hud;
  return !hud.console().is_open() && !menu_.is_open() && !hud.chat().is_open();
}

bool Focus::wants_mouse() const {
  return window_has_it_ && !facilities_.hud.console().is_open() && !menu_.is_open() &&
         navigator_.visit() != nullptr;
}

void Focus::toggle_console() {
  ConsoleScreen& console = facilities_.hud.console();
  console.set_open(!console.is_open(), facilities_.now);
}

void Focus::take(const InputEvent& event) {
  if (const auto* focus = std::get_if<FocusEvent>(&event)) window_has_it_ = focus->gained;
  if (const auto* key = std::get_if<KeyEvent>(&event)) {
    if (!key->down) release(key->key);
    if (!key->down) module_.offer(*key);
    if (key->down && take_fixed_key(*key)) return;
  }
  Hud& hud = facilities_.hud;
  if (hud.console().is_open()) {
    if (auto line = hud.console().handle(event, facilities_.now)) shell_.submit({std::move(*line)});
  } else if (menu_.is_open()) {
    menu_.handle(event);
  } else if (!hud.chat().is_open()) {
    take_for_game(event);
  } else if (const std::optional<ChatMessage> chat = hud.chat().handle(event);
             chat && navigator_.visit() != nullptr) {
    navigator_.visit()->send_command(
        fmt::format("{} \"{}\"", chat->to_team ? "say_team" : "say", chat->text));
  }
}

bool Focus::take_fixed_key(const KeyEvent& key) {
  if (menu_.is_capturing_key()) return false;
  const bool console_open = facilities_.hud.console().is_open();
  const bool escape = key.key == Key::kEscape || key.key == Key::kButtonStart;
  if (key.key == Key::kEnter && key.alt) {
    if (!key.repeated) shell_.submit({"toggle vid_fullscreen"});
  } else if ((key.key == Key::kConsole && !key.shift) || (escape && (console_open || key.shift))) {
    if (!key.repeated) toggle_console();
  } else if (escape && game_has_it()) {
    if (!key.repeated) take_escape();
  } else if (key.key >= Key::kF10 && key.key <= Key::kF12 && !key.repeated) {
    if (std::optional<Script> script = bindings_.press(key.key)) shell_.submit_for_key(std::move(*script));
  } else {
    return false;
  }
  return true;
}

// A mod's own menus and scoreboards close with Escape, as in other clients.
void Focus::take_escape() {
  ServerSession* const visit = navigator_.visit();
  const Session* const session = navigator_.session();
  if (visit != nullptr && visit->in_interlude()) return visit->skip_interlude() ? void() : menu_.open();
  // Not from a game of the player's own, where the key may have been meant for the last level's scores.
  if (session == nullptr || !session->playing())
    return navigator_.is_local() ? menu_.open() : navigator_.disconnect();

  const bool shows_layout =
      (session->level().frame.player.stats[kStatLayouts] & (kShowsLayout | kShowsInventory)) != 0;
  // A second press opens the menu even so, since a mod need not put anything away.
  if (visit != nullptr && shows_layout && !std::exchange(asked_to_put_away_, true))
    return visit->send_command("putaway");
  asked_to_put_away_ = false;
  menu_.open();
}

void Focus::take_for_game(const InputEvent& event) {
  const auto* mouse = std::get_if<MouseEvent>(&event);
  if (mouse != nullptr && wants_mouse() && !module_.offer(*mouse)) controls_.take(*mouse);
  if (const auto* sticks = std::get_if<SticksEvent>(&event)) controls_.take(*sticks);
  const auto* key = std::get_if<KeyEvent>(&event);
  if (key != nullptr && key->down && !key->repeated && !module_.offer(*key)) press(key->key);
}

void Focus::take_declined_keys() {
  for (const KeyEvent& key : module_.take_declined_keys()) {
    if (!key.down) release(key.key);
    if (key.down && game_has_it() && window_has_it_) press(key.key);
  }
}

void Focus::press(Key key) {
  asked_to_put_away_ = false;
  if (ServerSession* visit = navigator_.visit(); visit != nullptr && visit->skip_interlude()) return;
  if (std::optional<Script> script = bindings_.press(key)) shell_.submit_for_key(std::move(*script));
}

void Focus::release(Key key) {
  if (std::optional<Script> script = bindings_.release(key)) shell_.submit_for_key(std::move(*script));
}

void Focus::settle() {
  const bool has_it = game_has_it() && window_has_it_;
  if (!std::exchange(game_had_it_, has_it) || has_it) return;
  for (int code = 0; code < kKeyCount; code++) release(static_cast<Key>(code));
  controls_.take(SticksEvent{});
}

}  // namespace bulkhead
