#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host/client/menu/browser/address_book.h"
#include "host/client/menu/browser/server_browser.h"
#include "host/client/menu/menu.h"
#include "host/client/menu/ui/widgets.h"

namespace bulkhead::menu {

// A screenful of the menu, or a dialog over one. It is made when it opens, and reads the disk only then or
// when a choice changes.
class Page {
 public:
  virtual ~Page() = default;

  // Empty if it draws its own.
  virtual std::string_view title() const { return ""; }
  // Called for every gesture, and also with none.
  virtual void show(Form& form) = 0;
  // What is to be drawn over it in 3D.
  virtual std::optional<Scene> scene(Renderer&) const { return std::nullopt; }
};

class Dialog : public Page {
 public:
  // It takes the next key, whatever that would otherwise do.
  virtual bool captures_keys() const { return false; }
  bool is_finished() const { return finished_; }

 protected:
  void finish() { finished_ = true; }

 private:
  bool finished_ = false;
};

// What the pages work with. A page cannot be replaced while it is being shown, so it leaves its wishes here,
// and the menu follows them after the pass.
struct Desk {
  struct Wishes {
    std::optional<MenuPage> page;
    std::unique_ptr<Dialog> dialog;
    bool close = false;
  };

  explicit Desk(MenuContext given);

  // Empty if there is no such cvar.
  std::string value_of(std::string_view cvar) const;
  // A refusal is shown.
  void set(std::string_view cvar, std::string_view value);
  void report(const Status& status);
  // Runs commands that start a game, and gets out of its way.
  void launch(std::string_view commands);

  MenuContext context;
  AddressBook book;
  ServerBrowser browser;
  Wishes wishes;
};

// Whether the console can take `text` as one word: it has no way to escape a quote or a line's end.
bool can_be_argument(std::string_view text);
// That word, in quotes if it needs them.
std::string as_argument(std::string_view text);

std::unique_ptr<Page> make_main_page(Desk& desk);
std::unique_ptr<Page> make_play_page(Desk& desk);
std::unique_ptr<Page> make_load_page(Desk& desk);
std::unique_ptr<Page> make_save_page(Desk& desk);
std::unique_ptr<Page> make_join_page(Desk& desk);
std::unique_ptr<Page> make_player_page(Desk& desk);
std::unique_ptr<Page> make_options_page(Desk& desk);
std::unique_ptr<Page> make_keys_page(Desk& desk);
std::unique_ptr<Page> make_demos_page(Desk& desk);

}  // namespace bulkhead::menu
