// The kinds of row. Each makes the form's next one, draws it, and says what the player did with it.
#pragma once

#include <span>

#include "host/client/menu/ui/form.h"

namespace bulkhead::menu {

struct Caption {
  std::string_view label;
  std::string_view hint{};
};

// A row that is lit while it has the focus, for a page to draw the rest of.
Row plain_row(Form& form, std::string_view hint, float height = kRowHeight);

inline constexpr float kLargeEntryHeight = 47;
bool large_entry(Form& form, const Caption& caption, float height = kLargeEntryHeight);
bool button(Form& form, const Caption& caption);
// Each of these three is true if it changed the value.
bool toggle(Form& form, const Caption& caption, bool& on);
// The choice wraps round. An index that is past the end stands for `other`, a value that was set elsewhere.
bool choice(Form& form, const Caption& caption, std::span<const std::string> names, std::size_t& index,
            std::string_view other = "");

struct Range {
  double low = 0, high = 1, step = 1;
  std::string_view zero{};  // What 0 is shown as, if it means something of its own.
};
bool slider(Form& form, const Caption& caption, const Range& range, double& value);

enum class FieldEvent { kNone, kEdited, kEntered, kWantsKeyboard };
// It takes typing whenever it has the focus.
FieldEvent text_field(Form& form, const Caption& caption, std::string& text, std::size_t longest);
// Whether a field takes this letter: ASCII, except what would break a command or an info string.
constexpr bool is_typable(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != ';'; }

struct Cell {
  std::string_view label;
  float weight = 1;  // Its width, in proportion to the others'.
};
enum class StripKind { kButtons, kTabs, kHeadings };
// Cells side by side, among which left and right move `current`. True if that one was pressed.
bool strip(Form& form, StripKind kind, std::span<const Cell> cells, std::size_t& current,
           std::string_view hint = "");
Rect cell_in(const Rect& row, std::span<const Cell> cells, std::size_t index);

}  // namespace bulkhead::menu
