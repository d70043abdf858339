#include "host/client/hud/line_editor.h"

#include <algorithm>
#include <utility>

namespace bulkhead {
namespace {

constexpr auto kCursorBlinkTime = std::chrono::milliseconds(400);

enum class Reach { kLetterBack, kLetterOn, kWordBack, kWordOn, kStart, kEnd };

struct Edit {
  Key key;
  bool ctrl;
  Reach reach;
  bool erases = false;
};

constexpr Edit kEdits[] = {
    {Key::kLeft, false, Reach::kLetterBack},
    {Key::kRight, false, Reach::kLetterOn},
    {Key::kLeft, true, Reach::kWordBack},
    {Key::kRight, true, Reach::kWordOn},
    {Key::kHome, false, Reach::kStart},
    {Key::kEnd, false, Reach::kEnd},
    {Key{'a'}, true, Reach::kStart},
    {Key{'e'}, true, Reach::kEnd},
    {Key::kBackspace, false, Reach::kLetterBack, true},
    {Key::kDelete, false, Reach::kLetterOn, true},
    {Key::kBackspace, true, Reach::kWordBack, true},
    {Key::kDelete, true, Reach::kWordOn, true},
    {Key{'w'}, true, Reach::kWordBack, true},
    {Key{'u'}, true, Reach::kStart, true},
    {Key{'k'}, true, Reach::kEnd, true},
};

std::size_t word_before(std::string_view text, std::size_t place) {
  while (place > 0 && text[place - 1] == ' ') place--;
  while (place > 0 && text[place - 1] != ' ') place--;
  return place;
}

std::size_t reached(Reach reach, std::string_view text, std::size_t from) {
  switch (reach) {
    case Reach::kLetterBack:
      return from > 0 ? from - 1 : 0;
    case Reach::kLetterOn:
      return std::min(from + 1, text.size());
    case Reach::kWordBack:
      return word_before(text, from);
    case Reach::kWordOn:
      return std::min(text.find(' ', text.find_first_not_of(' ', from)), text.size());
    case Reach::kStart:
      return 0;
    case Reach::kEnd:
      break;
  }
  return text.size();
}

}  // namespace

void LineEditor::insert(std::string_view typed) {
  std::string kept;
  for (char letter : typed) {
    if (text_.size() + kept.size() == capacity_) break;
    if (letter == '\t' || letter == '\n') letter = ' ';
    if (letter >= ' ' && letter <= '~') kept += letter;
  }
  text_.insert(cursor_, kept);
  cursor_ += kept.size();
}

void LineEditor::press(const KeyEvent& event) {
  for (const Edit& edit : kEdits) {
    if (edit.key != event.key || edit.ctrl != event.ctrl) continue;
    const std::size_t place = reached(edit.reach, text_, cursor_);
    if (edit.erases) {
      erase_to(place);
    } else {
      cursor_ = place;
    }
  }
}

void LineEditor::replace_from(std::size_t first, std::string_view typed) {
  erase_to(first);
  insert(typed);
}

void LineEditor::set(std::string_view typed) {
  take();
  insert(typed);
}

std::string LineEditor::take() {
  cursor_ = 0;
  return std::exchange(text_, {});
}

void LineEditor::draw(const Painter& painter, Spot at, int columns) const {
  const auto room = static_cast<std::size_t>(std::max(columns, 1));
  const std::size_t first = cursor_ < room ? 0 : cursor_ - room + 1;
  painter.text(at, std::string_view(text_).substr(first, room));
  const bool lit = painter.now().time_since_epoch() / kCursorBlinkTime % 2 == 0;
  painter.fill({at.x + static_cast<int>(cursor_ - first) * kGlyph - 1, at.y - 1}, {1, kLineHeight},
               faded(kAccentColour, lit ? 1 : 0.35F));
}

void LineEditor::erase_to(std::size_t place) {
  const std::size_t first = std::min(place, cursor_);
  text_.erase(first, std::max(place, cursor_) - first);
  cursor_ = first;
}

KeyEvent pressed_key(const InputEvent& event) {
  const auto* key = std::get_if<KeyEvent>(&event);
  if (key == nullptr || !key->down) return {Key::kNone};
  KeyEvent pressed = *key;
  if (pressed.key == Key::kPadEnter) pressed.key = Key::kEnter;
  return pressed;
}

}  // namespace bulkhead
