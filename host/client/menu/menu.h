#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "host/client/input/input_event.h"
#include "host/client/menu/context.h"
#include "renderer/api/renderer.h"
#include "shared/base/time.h"

namespace bulkhead {

enum class MenuPage { kMain, kPlay, kLoad, kSave, kJoin, kPlayer, kOptions, kKeys, kDemos, kQuit };

// "main", "play" and so on.
std::optional<MenuPage> menu_page_named(std::string_view name);

// The menus. They declare the address book, adr0 to adr15, and close themselves when they start a game.
class Menu {
 public:
  explicit Menu(MenuContext context);
  ~Menu();

  void open(MenuPage page = MenuPage::kMain);
  void close();
  bool is_open() const;
  // Opens the menu if need be, and lays a box over it until the player dismisses it.
  void show_message(std::string_view title, std::string_view text);

  // Ignored while closed. Events take effect in draw(), in their order. With no game behind it, Escape does
  // not close the menu.
  void handle(const InputEvent& event);
  // The next key is to be bound, so even the console's key should come here.
  bool is_capturing_key() const;

  // A connectionless packet, without its first four bytes. Says whether it was an answer to the server
  // browser. `now` is when it arrived.
  bool take_packet(const Address& from, std::string_view text, Time now);

  // Between the renderer's begin_frame() and end_frame(). Does nothing while closed.
  void draw(Renderer& renderer, Size window, Time now);
  // The next draw() is by a renderer that has none of the menu's images.
  void renderer_changed();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace bulkhead
