#pragma once

#include <string>
#include <string_view>

#include "host/client/hud/painter.h"
#include "host/client/input/input_event.h"

namespace bulkhead {

// A line being typed, in printable ASCII, which is all that the font and the command language share.
class LineEditor {
 public:
  explicit LineEditor(std::size_t capacity) : capacity_(capacity) {}

  const std::string& text() const { return text_; }
  std::size_t cursor() const { return cursor_; }

  // At the cursor, as much as fits. A tab or a newline becomes a space, so a paste never runs by itself.
  void insert(std::string_view typed);
  // Keys that neither move nor delete do nothing.
  void press(const KeyEvent& event);
  // Replaces the text from `first` up to the cursor.
  void replace_from(std::size_t first, std::string_view typed);
  void set(std::string_view typed);
  // Leaves the line empty.
  std::string take();

  // Scrolls sideways to keep the cursor within `columns`.
  void draw(const Painter& painter, Spot at, int columns) const;

 private:
  void erase_to(std::size_t place);

  std::size_t capacity_;
  std::string text_;
  std::size_t cursor_ = 0;
};

// The key that `event` presses; Key::kNone for any other event. The keypad's Enter counts as Enter.
KeyEvent pressed_key(const InputEvent& event);

}  // namespace bulkhead
