#include "host/client/menu/menu.h"

#include <algorithm>
#include <vector>

#include "host/client/menu/pages/dialogs.h"
#include "host/client/menu/ui/controls.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

using namespace menu;

struct PageKind {
  MenuPage page;
  const char* name;
  std::unique_ptr<Page> (*make)(Desk& desk);  // None for what is only a dialog over the main page.
};

constexpr PageKind kPageKinds[] = {
    {MenuPage::kMain, "main", make_main_page},          {MenuPage::kPlay, "play", make_play_page},
    {MenuPage::kLoad, "load", make_load_page},          {MenuPage::kSave, "save", make_save_page},
    {MenuPage::kJoin, "join", make_join_page},          {MenuPage::kPlayer, "player", make_player_page},
    {MenuPage::kOptions, "options", make_options_page}, {MenuPage::kKeys, "keys", make_keys_page},
    {MenuPage::kDemos, "demos", make_demos_page},       {MenuPage::kQuit, "quit", nullptr},
};

constexpr Rect kTitleArea{56, 56, 700, 48}, kBackArea{810, 62, 110, 38};
constexpr Rect kHintArea{56, 622, 848, 42}, kLegendArea{56, 670, 848, 26};

template <typename Kind>
struct Layer {
  std::unique_ptr<Kind> page;
  const char* name = "";  // Of its window in ImGui, which keeps how far its lists have scrolled.
  Focus focus{};
};

// True if the way back was clicked.
bool show_heading(Form& form, std::string_view title) {
  const Painter& paint = form.paint();
  paint.fill({kPageArea.x, kTitleArea.y + 8, 6, kTitleArea.height - 16}, kAccent);
  paint.text(kTitleArea, title, {TextSize::kLarge});
  const Rgba ink = form.is_pointed_at(kBackArea) ? kAccent : kDimInk;
  paint.arrow({kBackArea.x + 30, kBackArea.y + kBackArea.height / 2}, -7, ink);
  paint.text(inset(kBackArea, kPadding, 0), "Back", {.colour = ink, .align = Align::kRight});
  return form.is_clicked(kBackArea);
}

void paint_legend(const Painter& paint, bool by_controller, bool can_go_back) {
  Rect room = kLegendArea;
  const auto explain = [&](std::string_view key, std::string_view meaning) {
    const Rect cap{room.x, room.y, paint.width_of(key, TextSize::kSmall) + 16, room.height};
    paint.fill(cap, kFaint);
    paint.text(cap, key, {TextSize::kSmall, kInk, Align::kCentre});
    room.x += cap.width + 8;
    paint.text(room, meaning, {TextSize::kSmall, kDimInk});
    room.x += paint.width_of(meaning, TextSize::kSmall) + 28;
  };
  explain(by_controller ? "D-pad" : "Arrows", "Move");
  explain(by_controller ? "A" : "Enter", "Choose");
  if (can_go_back) explain(by_controller ? "B" : "Esc", "Back");
}

}  // namespace

std::optional<MenuPage> menu_page_named(std::string_view name) {
  for (const PageKind& kind : kPageKinds) {
    if (equal_ignoring_case(kind.name, name)) return kind.page;
  }
  return std::nullopt;
}

struct Menu::Parts {
  explicit Parts(MenuContext context) : desk(std::move(context)), gui(desk.context.font_path) {}

  void push(MenuPage page);
  void go_back();
  void close();
  // The one that takes the gestures, if any.
  Layer<Dialog>* top_dialog() { return message.page ? &message : dialog.page ? &dialog : nullptr; }
  bool captures_keys() { return top_dialog() != nullptr && top_dialog()->page->captures_keys(); }

  void pass(Gesture gesture, Time now);
  // True if the way back was clicked.
  bool show_page(const Gesture& gesture, Time now);
  void follow_wishes();

  Desk desk;
  Gui gui;
  Controls controls;
  std::vector<Layer<Page>> pages;  // From the main one to the one that shows. Empty while closed.
  Layer<Dialog> dialog;            // The page's, which may refer to it.
  Layer<Dialog> message;           // The program's, which outlasts a change of page.
  bool by_controller = false;
};

void Menu::Parts::push(MenuPage page) {
  const PageKind& kind = *std::ranges::find(kPageKinds, page, &PageKind::page);
  if (kind.make != nullptr) {
    pages.push_back({kind.make(desk), kind.name});
  } else {
    dialog = {make_quit_question(desk)};
  }
}

void Menu::Parts::go_back() {
  if (Layer<Dialog>* top = top_dialog()) {
    *top = {};
  } else if (pages.size() > 1) {
    pages.pop_back();
  } else if (desk.context.in_game()) {
    close();
  }
}

void Menu::Parts::close() {
  dialog = {};
  message = {};
  pages.clear();
  desk.wishes = {};
  controls.reset();
  gui.release_button();
}

void Menu::Parts::pass(Gesture gesture, Time now) {
  if (gesture.key != Key::kNone || gesture.by_controller) by_controller = gesture.by_controller;
  if (captures_keys()) gesture = {.key = gesture.key, .pointer = gesture.pointer};

  gui.begin_pass(gesture);
  Layer<Dialog>* const top = top_dialog();
  const bool back = show_page(top != nullptr ? Gesture() : gesture, now) || gesture.action == Action::kBack;
  if (top != nullptr) {
    Form form(Form::kDialogLayer, gui, gesture, top->focus, now);
    top->page->show(form);
  }
  gui.end_pass();

  if (back || (top != nullptr && top->page->is_finished())) go_back();
  follow_wishes();
}

bool Menu::Parts::show_page(const Gesture& gesture, Time now) {
  Layer<Page>& layer = pages.back();
  const bool in_game = desk.context.in_game();
  Form form(layer.name, gui, gesture, layer.focus, now);
  paint_backdrop(form.paint(), in_game, form.seconds());
  const bool back = !layer.page->title().empty() && show_heading(form, layer.page->title());
  layer.page->show(form);
  form.paint().paragraph(kHintArea, form.hint(), {TextSize::kSmall, kDimInk});
  paint_legend(form.paint(), by_controller, in_game || pages.size() > 1);
  return back;
}

void Menu::Parts::follow_wishes() {
  Desk::Wishes wishes = std::exchange(desk.wishes, {});
  if (wishes.page) push(*wishes.page);
  if (wishes.dialog) dialog = {std::move(wishes.dialog)};
  if (wishes.close) close();
}

Menu::Menu(MenuContext context) : parts_(std::make_unique<Parts>(std::move(context))) {}

Menu::~Menu() = default;

void Menu::open(MenuPage page) {
  parts_->dialog = {};
  parts_->pages.clear();
  parts_->push(MenuPage::kMain);
  if (page != MenuPage::kMain) parts_->push(page);
}

void Menu::close() { parts_->close(); }

bool Menu::is_open() const { return !parts_->pages.empty(); }

void Menu::show_message(std::string_view title, std::string_view text) {
  if (!is_open()) open();
  parts_->message = {make_message(title, text)};
}

void Menu::handle(const InputEvent& event) {
  if (is_open()) parts_->controls.handle(event);
}

bool Menu::is_capturing_key() const { return parts_->captures_keys(); }

bool Menu::take_packet(const Address& from, std::string_view text, Time now) {
  return parts_->desk.browser.take_packet(from, text, now);
}

void Menu::draw(Renderer& renderer, Size window, Time now) {
  if (!is_open()) return;
  Parts& parts = *parts_;
  parts.gui.prepare(renderer, window);
  // A pass without a gesture lays out what has just opened, so that the next gesture finds it there.
  parts.pass({}, now);
  for (const Gesture& gesture : parts.controls.take(now)) {
    parts.pass(gesture, now);
    if (!is_open()) return;
    parts.pass({}, now);
  }

  parts.gui.draw_last_pass(renderer);
  if (parts.top_dialog() != nullptr) return;
  if (const std::optional<Scene> scene = parts.pages.back().page->scene(renderer)) renderer.draw(*scene);
}

void Menu::renderer_changed() { parts_->gui.renderer_changed(); }

}  // namespace bulkhead
