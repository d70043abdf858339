#include "host/client/menu/pages/dialogs.h"

#include <algorithm>
#include <vector>

namespace bulkhead::menu {
namespace {

constexpr float kInsideWidth = 600, kMargin = 30, kTitleHeight = 58, kButtonsHeight = 44, kTallestText = 440;

// Returns the room inside the box.
Rect paint_box(const Painter& paint, std::string_view title, float inside_height) {
  const float height = inside_height + kTitleHeight + 2 * kMargin;
  const Rect box{(kStageWidth - kInsideWidth) / 2 - kMargin, (kStageHeight - height) / 2,
                 kInsideWidth + 2 * kMargin, height};
  paint.fill(paint.window(), with_alpha(kNight, 190));
  paint.fill(box, kSteel);
  paint.fill({box.x, box.y, box.width, 4}, kAccent);
  paint.text({box.x + kMargin, box.y + kMargin, kInsideWidth, 40}, title, {TextSize::kLarge});
  return {box.x + kMargin, box.y + kMargin + kTitleHeight, kInsideWidth, inside_height};
}

class Question final : public Dialog {
 public:
  // With nothing to agree to, it is a message.
  Question(std::string_view title, std::string_view text, std::function<void()> agreed)
      : title_(title), text_(text), agreed_(std::move(agreed)) {}

  void show(Form& form) override {
    const float text_height = std::min(form.paint().height_of(text_, kInsideWidth), kTallestText);
    const Rect inside = paint_box(form.paint(), title_, text_height + kMargin + kButtonsHeight);
    form.paint().paragraph({inside.x, inside.y, inside.width, text_height + 2}, text_);

    const std::vector<Cell> buttons =
        agreed_ ? std::vector<Cell>{{title_}, {"Cancel"}} : std::vector<Cell>{{"OK"}};
    const Rect bottom{inside.x, inside.y + text_height + kMargin, inside.width, kButtonsHeight + 2};
    form.list(slice(bottom, 1 - 0.33F * buttons.size(), 1), [&] {
      if (!strip(form, StripKind::kButtons, buttons, button_)) return;
      if (agreed_ && button_ == 0) agreed_();
      finish();
    });
  }

 private:
  std::string title_, text_;
  std::function<void()> agreed_;
  std::size_t button_ = 0;
};

class KeyPrompt final : public Dialog {
 public:
  KeyPrompt(std::string_view action, std::function<void(Key)> pressed)
      : action_(action), pressed_(std::move(pressed)) {}

  bool captures_keys() const override { return true; }

  void show(Form& form) override {
    form.paint().paragraph(paint_box(form.paint(), action_, 56),
                           "Press a key or a button, or turn the wheel.\nEscape or Start cancels.");
    const Key key = form.gesture().key;
    if (key == Key::kNone) return;
    if (key != Key::kEscape && key != Key::kButtonStart && key != Key::kConsole) pressed_(key);
    finish();
  }

 private:
  std::string action_;
  std::function<void(Key)> pressed_;
};

class Keyboard final : public Dialog {
 public:
  Keyboard(std::string_view title, std::string text, std::size_t longest,
           std::function<void(std::string)> done)
      : title_(title), text_(std::move(text)), longest_(longest), done_(std::move(done)) {}

  void show(Form& form) override {
    const Rect inside = paint_box(form.paint(), title_, 7 * kButtonsHeight + 6);
    form.list(inside, [&] {
      const Rect line = inset(form.gap(kButtonsHeight), 3, 3);
      form.paint().fill(line, kNight);
      form.paint().text(inset(line, kPadding, 0), text_ + "_");
      for (const std::string_view letters : kLetters) show_letters(form, letters);
      show_commands(form);
    });
    type(form.gesture().text);
    if (form.gesture().action == Action::kClear || form.gesture().action == Action::kErase) erase();
  }

 private:
  static constexpr std::string_view kLetters[] = {"1234567890.:-", "abcdefghijklm", "nopqrstuvwxyz",
                                                  "ABCDEFGHIJKLM", "NOPQRSTUVWXYZ"};

  void show_letters(Form& form, std::string_view letters) {
    std::vector<Cell> keys;
    keys.reserve(letters.size());
    for (std::size_t i = 0; i < letters.size(); i++) keys.push_back({letters.substr(i, 1)});
    if (strip(form, StripKind::kButtons, keys, column_)) type(keys[column_].label);
  }

  void show_commands(Form& form) {
    enum Command { kDone, kSpace, kErase };
    constexpr Cell kCommands[] = {{"Done"}, {"Space"}, {"Erase"}};
    if (!strip(form, StripKind::kButtons, kCommands, command_)) return;
    if (command_ == kSpace) type(" ");
    if (command_ == kErase) erase();
    if (command_ == kDone) {
      done_(text_);
      finish();
    }
  }

  void type(std::string_view letters) {
    for (const char c : letters) {
      if (is_typable(c) && text_.size() < longest_) text_ += c;
    }
  }

  void erase() {
    if (!text_.empty()) text_.pop_back();
  }

  std::string title_, text_;
  std::size_t longest_;
  std::function<void(std::string)> done_;
  std::size_t column_ = 0, command_ = 0;
};

}  // namespace

std::unique_ptr<Dialog> make_message(std::string_view title, std::string_view text) {
  return std::make_unique<Question>(title, text, nullptr);
}

std::unique_ptr<Dialog> make_question(std::string_view verb, std::string_view text,
                                      std::function<void()> agreed) {
  return std::make_unique<Question>(verb, text, std::move(agreed));
}

std::unique_ptr<Dialog> make_quit_question(Desk& desk) {
  return make_question("Quit", "Leave Bulkhead for the desktop?", [&desk] { desk.context.run("quit\n"); });
}

std::unique_ptr<Dialog> make_key_prompt(std::string_view action, std::function<void(Key)> pressed) {
  return std::make_unique<KeyPrompt>(action, std::move(pressed));
}

std::unique_ptr<Dialog> make_keyboard(std::string_view title, std::string text, std::size_t longest,
                                      std::function<void(std::string)> done) {
  return std::make_unique<Keyboard>(title, std::move(text), longest, std::move(done));
}

}  // namespace bulkhead::menu
