#include <algorithm>

#include "host/client/files/game_files.h"
#include "host/client/menu/pages/dialogs.h"
#include "shared/base/text.h"

namespace bulkhead::menu {
namespace {

// A list of saves, any of which can be deleted.
class SavesPage : public Page {
 protected:
  explicit SavesPage(Desk& desk) : desk_(desk), saves_(desk.context.saves()) {
    std::erase_if(saves_, [](const ListedSave& save) { return !can_be_argument(save.game); });
  }

  // True if it was chosen.
  bool show_save(Form& form, const ListedSave& save, std::string_view what_enter_does) {
    const Row row = plain_row(form, fmt::format("{} Delete or X deletes it.", what_enter_does));
    if (row.visible) paint_save(form.paint(), inset(row.where, kPadding, 0), save);
    if (row.action == Action::kClear) ask_to_delete(save);
    return row.pressed();
  }

  static std::string argument_for(const ListedSave& save) { return as_argument(save.game + "/" + save.name); }

  Desk& desk_;
  std::vector<ListedSave> saves_;

 private:
  static void paint_save(const Painter& paint, const Rect& where, const ListedSave& save) {
    paint.text(slice(where, 0, 0.15F), save.autosave ? "Autosave" : save.name, {.colour = kAccent});
    paint.text(slice(where, 0.16F, 0.61F), save.place);
    paint.text(slice(where, 0.62F, 0.79F), save.coop ? save.game + ", coop" : save.game,
               {TextSize::kSmall, kDimInk});
    paint.text(slice(where, 0.8F, 1), save.time, {TextSize::kSmall, kDimInk, Align::kRight});
  }

  void ask_to_delete(const ListedSave& save) {
    const auto agreed = [this, doomed = argument_for(save)] {
      desk_.context.run(fmt::format("delsave {}\n", doomed));
      std::erase_if(saves_, [&](const ListedSave& each) { return argument_for(each) == doomed; });
    };
    desk_.wishes.dialog =
        make_question("Delete", fmt::format("Delete {}, of {}?", save.name, save.place), agreed);
  }
};

class LoadPage final : public SavesPage {
 public:
  explicit LoadPage(Desk& desk) : SavesPage(desk) {}

  std::string_view title() const override { return "LOAD"; }

  void show(Form& form) override {
    form.paint().panel(kPageArea);
    if (saves_.empty()) {
      return form.paint().text(kPageArea, "There are no saves. Single-player and coop games can be saved.",
                               {.colour = kDimInk, .align = Align::kCentre});
    }
    form.list(inset(kPageArea, 12, 12), [&] {
      for (const ListedSave& save : saves_) {
        if (show_save(form, save,
                      save.autosave ? "Goes on from where you entered this level." : "Goes on from here."))
          desk_.launch(fmt::format("load {}\n", argument_for(save)));
      }
    });
  }
};

class SavePage final : public SavesPage {
 public:
  explicit SavePage(Desk& desk) : SavesPage(desk) {
    std::erase_if(saves_, [&](const ListedSave& save) {
      return save.autosave || !equal_ignoring_case(save.game, desk.context.files.folders().game);
    });
  }

  std::string_view title() const override { return "SAVE"; }

  void show(Form& form) override {
    form.paint().panel(kPageArea);
    if (!desk_.context.can_save()) {
      return form.paint().text(kPageArea, "Only a single-player or coop game of your own can be saved.",
                               {.colour = kDimInk, .align = Align::kCentre});
    }
    form.list(inset(kPageArea, 12, 12), [&] {
      if (large_entry(form, {"NEW SAVE", "Saves the game, and keeps the others."})) save_as(free_name());
      form.gap(8);
      for (const ListedSave& save : saves_) {
        if (!show_save(form, save, "Saves the game in the place of this one.")) continue;
        desk_.wishes.dialog =
            make_question("Replace", fmt::format("Replace {}, of {}?", save.name, save.place),
                          [this, name = save.name] { save_as(name); });
      }
    });
  }

 private:
  void save_as(const std::string& name) { desk_.launch(fmt::format("save {}\n", name)); }

  std::string free_name() const {
    for (int number = 1;; number++) {
      std::string name = fmt::format("save{}", number);
      if (std::ranges::count(saves_, name, &ListedSave::name) == 0) return name;
    }
  }
};

}  // namespace

std::unique_ptr<Page> make_load_page(Desk& desk) { return std::make_unique<LoadPage>(desk); }
std::unique_ptr<Page> make_save_page(Desk& desk) { return std::make_unique<SavePage>(desk); }

}  // namespace bulkhead::menu
