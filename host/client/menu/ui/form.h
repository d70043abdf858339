#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "host/client/menu/ui/painter.h"
#include "shared/base/time.h"

namespace bulkhead::menu {

// What a form keeps from one pass to the next.
struct Focus {
  int row = 0;
  int rows = 0;
  bool reveal = true;           // Its list is yet to scroll to it.
  std::size_t after_caret = 0;  // Letters, if it is a text field.
};

struct Row {
  Rect where;
  bool visible = false, focused = false;
  Action action = Action::kNone;  // If it has the focus. A click is kAccept.
  // Where the pointer is, as a share of the width, while it is over the row or dragging from it.
  std::optional<float> pointer{};
  std::optional<float> dragged_from{};  // Likewise, where the button went down, until it comes up.
  bool clicked = false;

  bool pressed() const { return action == Action::kAccept; }
};

// One pass over a page or a dialog: a layer that covers the window, with rows of which one has the focus. Up
// and down go through the rows in the order in which they are made, and the pointer takes the focus along.
class Form {
 public:
  // The layer that lies over all others.
  static constexpr const char* kDialogLayer = "dialog";

  Form(const char* layer, const Gui& gui, const Gesture& gesture, Focus& focus, Time now);
  ~Form();
  Form(const Form&) = delete;
  Form& operator=(const Form&) = delete;

  // Rows are made inside `make_rows`, from the top of `where` down. They scroll if they do not fit.
  void list(const Rect& where, const std::function<void()>& make_rows);
  Row row(std::string_view hint, float height = kRowHeight);
  // Room in a list that cannot have the focus.
  Rect gap(float height);
  // A place outside the lists, for the mouse alone.
  bool is_clicked(const Rect& where);
  bool is_pointed_at(const Rect& where) const;

  int next_row() const { return rows_; }
  Focus& focus() { return focus_; }
  // Of the row that has the focus.
  const std::string& hint() const { return hint_; }

  const Painter& paint() const { return painter_; }
  const Gesture& gesture() const { return gesture_; }
  Time now() const { return now_; }
  double seconds() const { return std::chrono::duration<double>(now_.time_since_epoch()).count(); }

 private:
  void move_focus();
  void scroll_to(const Rect& where);
  Rect next_place(float height) const;

  Painter painter_;
  const Gesture& gesture_;
  Focus& focus_;
  Time now_;
  int rows_ = 0, places_ = 0;
  std::string hint_;
};

}  // namespace bulkhead::menu
