#include <algorithm>
#include <cmath>

#include "host/client/menu/pages/dialogs.h"

namespace bulkhead::menu {
namespace {

constexpr std::pair<Caption, MenuPage> kEntries[] = {
    {{"PLAY", "Start a game on this computer."}, MenuPage::kPlay},
    {{"LOAD", "Go on from a saved game."}, MenuPage::kLoad},
    {{"SAVE", "Save this game."}, MenuPage::kSave},
    {{"JOIN", "Find a server on your network or in your address book."}, MenuPage::kJoin},
    {{"PLAYER", "Choose your name and how others see you."}, MenuPage::kPlayer},
    {{"OPTIONS", "Video, sound, controls and network."}, MenuPage::kOptions},
    {{"KEYS", "Choose what the keys and buttons do."}, MenuPage::kKeys},
    {{"DEMOS", "Watch a recorded game, or time one."}, MenuPage::kDemos},
};

constexpr float kEntriesHeight = 430;

class MainPage final : public Page {
 public:
  explicit MainPage(Desk& desk)
      : desk_(desk), in_game_(desk.context.in_game()), has_saves_(!desk.context.saves().empty()) {}

  void show(Form& form) override {
    // The entries shift when a game starts or ends.
    if (std::exchange(in_game_, desk_.context.in_game()) != in_game_) form.focus() = {};

    const Painter& paint = form.paint();
    const float left = kPageArea.x + kPadding, top = in_game_ ? 36 : 90;
    paint.text({left - 5, top, 800, 100}, "BULKHEAD", {TextSize::kTitle});
    paint.shade({left, top + 104, 520, 4}, kAccent, with_alpha(kAccent, 0));
    form.list({kPageArea.x, top + 144, 330, kEntriesHeight}, [&] { show_entries(form); });
  }

 private:
  bool is_of_use(MenuPage page) const {
    if (page == MenuPage::kSave) return desk_.context.can_save();
    return page != MenuPage::kLoad || has_saves_;
  }

  void show_entries(Form& form) {
    const int count =
        (in_game_ ? 3 : 1) + static_cast<int>(std::ranges::count_if(
                                 kEntries, [&](const auto& entry) { return is_of_use(entry.second); }));
    const float height = std::min(kLargeEntryHeight, std::floor(kEntriesHeight / count));
    const auto chosen = [&](const Caption& caption) { return large_entry(form, caption, height); };
    if (in_game_ && chosen({"RESUME", "Go back to the game."})) desk_.wishes.close = true;
    for (const auto& [caption, page] : kEntries) {
      if (is_of_use(page) && chosen(caption)) desk_.wishes.page = page;
    }
    if (in_game_ && chosen({"LEAVE GAME", "Disconnect. If the game is yours, it ends."})) {
      desk_.context.run("disconnect\n");
    }
    if (chosen({"QUIT", "Leave for the desktop."})) desk_.wishes.dialog = make_quit_question(desk_);
  }

  Desk& desk_;
  bool in_game_, has_saves_;
};

}  // namespace

std::unique_ptr<Page> make_main_page(Desk& desk) { return std::make_unique<MainPage>(desk); }

}  // namespace bulkhead::menu
