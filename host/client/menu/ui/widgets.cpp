#include "host/client/menu/ui/widgets.h"

#include <algorithm>
#include <cmath>

namespace bulkhead::menu {
namespace {

// As shares of a row's width.
constexpr float kValueStart = 0.44F, kValueEnd = 0.97F, kTrackEnd = 0.83F, kGrip = 0.02F,
                kLeftArrowEnd = 0.56F;

int direction_of(Action action) { return (action == Action::kRight) - (action == Action::kLeft); }

Rgba ink_for(const Row& row) { return row.focused ? kAccent : kInk; }

Rect value_in(const Row& row) { return slice(row.where, kValueStart, kValueEnd); }

Row labelled_row(Form& form, const Caption& caption) {
  const Row row = plain_row(form, caption.hint);
  form.paint().text(inset(slice(row.where, 0, kValueStart), kPadding, 0), caption.label);
  return row;
}

// Returns where the caret is.
std::size_t edit(std::string& text, std::size_t caret, Action action, std::string_view typed,
                 std::size_t longest) {
  if (action == Action::kLeft && caret > 0) caret--;
  if (action == Action::kRight && caret < text.size()) caret++;
  if (action == Action::kErase && caret > 0) text.erase(--caret, 1);
  if (action == Action::kClear) text.erase(caret, 1);
  for (const char c : typed) {
    if (is_typable(c) && text.size() < longest) text.insert(caret++, 1, c);
  }
  return caret;
}

void paint_cell(const Painter& paint, StripKind kind, const Rect& where, std::string_view label, bool current,
                bool focused) {
  const bool lit = current && focused;
  if (kind == StripKind::kButtons) {
    paint.fill(inset(where, 3, 3), lit ? kAccent : kFaint);
    paint.text(where, label, {.colour = lit ? kDarkInk : kInk, .align = Align::kCentre});
    return;
  }
  if (lit) paint.fill(where, with_alpha(kAccent, 45));
  paint.fill({where.x, where.y + where.height - 2, where.width, 2}, current ? kAccent : kFaint);
  const Rgba ink = current ? kAccent : kDimInk;
  if (kind == StripKind::kTabs) {
    paint.text(where, label, {.colour = ink, .align = Align::kCentre});
  } else {
    paint.text({where.x + kPadding, where.y, where.width - kPadding, where.height}, label,
               {TextSize::kSmall, ink});
  }
}

}  // namespace

Row plain_row(Form& form, std::string_view hint, float height) {
  const Row row = form.row(hint, height);
  if (row.focused) {
    form.paint().shade(row.where, with_alpha(kAccent, 60), with_alpha(kAccent, 6));
    form.paint().fill({row.where.x, row.where.y, 4, row.where.height}, kAccent);
  }
  return row;
}

bool large_entry(Form& form, const Caption& caption, float height) {
  const Row row = form.row(caption.hint, height);
  if (row.focused) {
    const Rect bar = inset(row.where, 0, 2);
    const float right = bar.x + bar.width, bottom = bar.y + bar.height;
    form.paint().polygon({{bar.x, bar.y}, {right, bar.y}, {right - 22, bottom}, {bar.x, bottom}}, kAccent);
  }
  form.paint().text(inset(row.where, kPadding, 0), caption.label,
                    {TextSize::kLarge, row.focused ? kDarkInk : kInk});
  return row.pressed();
}

bool button(Form& form, const Caption& caption) {
  const Row row = plain_row(form, caption.hint);
  if (row.visible) form.paint().text(inset(row.where, kPadding, 0), caption.label, {.colour = ink_for(row)});
  return row.pressed();
}

bool toggle(Form& form, const Caption& caption, bool& on) {
  const Row row = labelled_row(form, caption);
  const bool changed = row.pressed() || direction_of(row.action) != 0;
  if (changed) on = !on;

  const Rect value = value_in(row), slot{value.x, value.y + value.height / 2 - 9, 44, 18};
  form.paint().fill(slot, on ? with_alpha(kAccent, 80) : kFaint);
  form.paint().fill(inset(on ? slice(slot, 0.5F, 1) : slice(slot, 0, 0.5F), 2, 2), on ? kAccent : kDimInk);
  form.paint().text({slot.x + 58, value.y, 100, value.height}, on ? "On" : "Off", {.colour = ink_for(row)});
  return changed;
}

bool choice(Form& form, const Caption& caption, std::span<const std::string> names, std::size_t& index,
            std::string_view other) {
  const Row row = labelled_row(form, caption);
  const bool on_left_arrow =
      row.clicked && *row.pointer > kValueStart - kGrip && *row.pointer < kLeftArrowEnd;
  const bool back = row.action == Action::kLeft || on_left_arrow;
  const bool on = !back && (row.action == Action::kRight || row.pressed());
  const std::size_t before = index, count = names.size();
  if (count > 0 && back) index = (index == 0 ? count : std::min(index, count)) - 1;
  if (count > 0 && on) index = index + 1 < count ? index + 1 : 0;

  const Rect value = value_in(row);
  const float middle = value.y + value.height / 2;
  const Rgba arrows = count < 2 ? kFaint : row.focused ? kAccent : kDimInk;
  form.paint().arrow({value.x + 5, middle}, -7, arrows);
  form.paint().arrow({value.x + value.width - 5, middle}, 7, arrows);
  form.paint().text(inset(value, kPadding, 0), index < count ? names[index] : other,
                    {.colour = ink_for(row), .align = Align::kCentre});
  return index != before;
}

bool slider(Form& form, const Caption& caption, const Range& range, double& value) {
  const Row row = labelled_row(form, caption);
  const bool dragged =
      row.dragged_from && *row.dragged_from > kValueStart - kGrip && *row.dragged_from < kTrackEnd + kGrip;
  const int direction = direction_of(row.action);
  bool changed = false;
  if (dragged || direction != 0) {
    const double wanted =
        dragged ? std::lerp(range.low, range.high, (*row.pointer - kValueStart) / (kTrackEnd - kValueStart))
                : value + direction * range.step;
    // In this order a NaN becomes the lowest value, and so does a negative zero.
    const double snapped =
        std::min(std::max(range.low, std::round(wanted / range.step) * range.step), range.high);
    changed = snapped != value;
    value = snapped;
  }

  const auto share =
      static_cast<float>(std::min(std::max(0., (value - range.low) / (range.high - range.low)), 1.));
  const Rect track = inset(slice(row.where, kValueStart, kTrackEnd), 0, row.where.height / 2 - 2);
  form.paint().fill(track, kFaint);
  form.paint().fill(slice(track, 0, share), row.focused ? kAccent : kDimInk);
  form.paint().fill({track.x + share * (track.width - 8), track.y - 7, 8, 18}, ink_for(row));
  form.paint().text(slice(row.where, kTrackEnd, kValueEnd),
                    value == 0 && !range.zero.empty() ? std::string(range.zero) : fmt::format("{:g}", value),
                    {.colour = ink_for(row), .align = Align::kRight});
  return changed;
}

FieldEvent text_field(Form& form, const Caption& caption, std::string& text, std::size_t longest) {
  const Row row = labelled_row(form, caption);
  const Painter& paint = form.paint();
  const std::string before = text;
  std::size_t caret = 0;
  if (row.focused) {
    std::size_t& after_caret = form.focus().after_caret;
    caret = edit(text, text.size() - std::min(after_caret, text.size()), row.action, form.gesture().text,
                 longest);
    after_caret = text.size() - caret;
  }

  const Rect box = inset(value_in(row), 0, 4), line = inset(box, 8, 0);
  paint.fill(box, kFaint);
  // A long text slides to the left, to keep the caret in sight.
  std::string_view shown = text;
  const auto caret_x = [&] { return paint.width_of(shown.substr(0, caret), TextSize::kBody); };
  for (; caret > 0 && caret_x() > line.width - 24; caret--) shown.remove_prefix(1);
  paint.text(line, shown);
  if (row.focused && std::fmod(form.seconds(), 1) < 0.6) {
    paint.fill({line.x + caret_x(), box.y + 4, 2, box.height - 8}, kAccent);
  }

  if (text != before) return FieldEvent::kEdited;
  if (!row.pressed() || row.clicked) return FieldEvent::kNone;
  return form.gesture().by_controller ? FieldEvent::kWantsKeyboard : FieldEvent::kEntered;
}

Rect cell_in(const Rect& row, std::span<const Cell> cells, std::size_t index) {
  float before = 0, all = 0;
  for (std::size_t i = 0; i < cells.size(); i++) {
    if (i == index) before = all;
    all += cells[i].weight;
  }
  return slice(row, before / all, (before + cells[index].weight) / all);
}

bool strip(Form& form, StripKind kind, std::span<const Cell> cells, std::size_t& current,
           std::string_view hint) {
  const Row row = form.row(hint, kind == StripKind::kHeadings ? 32 : 44);
  current = (std::min(current, cells.size() - 1) + cells.size() + direction_of(row.action)) % cells.size();
  const bool follows_pointer = row.clicked || (kind == StripKind::kButtons && form.gesture().pointer);
  for (std::size_t i = 0; follows_pointer && row.pointer && i < cells.size(); i++) {
    if (*row.pointer >= cell_in({0, 0, 1, 1}, cells, i).x) current = i;
  }
  for (std::size_t i = 0; i < cells.size(); i++) {
    paint_cell(form.paint(), kind, cell_in(row.where, cells, i), cells[i].label, i == current, row.focused);
  }
  return row.pressed();
}

}  // namespace bulkhead::menu
