#include "host/client/hud/console_screen.h"

#include <algorithm>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr Duration kSlideTime = std::chrono::milliseconds(180);
constexpr float kOpenShare = 0.55F;  // Of the window's height.
constexpr int kWheelRows = 3;
constexpr int kInputHeight = 16;
constexpr std::string_view kPrompt = "] ";

int columns_of(const Painter& painter) { return painter.width() / kGlyph - 2; }

}  // namespace

void ConsoleScreen::set_open(bool open, Time now) {
  if (open == open_) return;
  const Duration left = slide_end_ > now ? slide_end_ - now : Duration{};
  slide_end_ = now + kSlideTime - left;
  open_ = open;
  hide_recent(now);
}

std::optional<std::string> ConsoleScreen::handle(const InputEvent& event, Time now) {
  if (const auto* typed = std::get_if<TextEvent>(&event)) editor_.insert(typed->text);
  const KeyEvent press = pressed_key(event);
  const int page = std::max(rows_ - 2, 1);
  switch (press.key) {
    case Key::kEnter:
      return enter(now);
    case Key::kTab:
      if (!press.alt) complete(now);
      break;
    case Key::kUp:
      recall(history_.older(editor_.text()));
      break;
    case Key::kDown:
      recall(history_.newer());
      break;
    case Key::kPageUp:
    case Key::kPageDown:
      text_.scroll(press.key == Key::kPageUp ? page : -page, columns_);
      break;
    case Key::kWheelUp:
    case Key::kWheelDown:
      text_.scroll(press.key == Key::kWheelUp ? kWheelRows : -kWheelRows, columns_);
      break;
    default:
      if (press.ctrl && press.key == Key{'l'}) clear();
      if (press.ctrl && press.key == Key::kEnd) text_.scroll_to_end();
      editor_.press(press);
  }
  return std::nullopt;
}

void ConsoleScreen::draw(const Painter& painter) {
  const float share = openness(painter.now());
  const float eased = share * (2 - share);
  const int bottom = static_cast<int>(static_cast<float>(painter.height()) * kOpenShare * eased);
  if (bottom > 0) draw_down_to(painter, bottom, 0.85F);
}

void ConsoleScreen::draw_full(const Painter& painter) { draw_down_to(painter, painter.height(), 1); }

void ConsoleScreen::draw_recent(const Painter& painter, Duration lifetime) const {
  if (openness(painter.now()) > 0) return;
  std::vector<Scrollback::Row> rows = text_.newest_rows(kRecentRows, columns_of(painter));
  std::ranges::reverse(rows);
  int y = kMargin;
  for (const Scrollback::Row& row : rows) {
    const float opacity = opacity_until(row.printed + lifetime, painter.now());
    if (row.printed < recent_after_ || opacity == 0) continue;
    painter.text({kGlyph, y}, row.text, {.tint = faded({}, opacity), .shadow = true});
    y += kLineHeight;
  }
}

float ConsoleScreen::openness(Time now) const {
  const float left = slide_end_ > now ? std::chrono::duration<float>(slide_end_ - now) / kSlideTime : 0;
  return open_ ? 1 - left : left;
}

std::optional<std::string> ConsoleScreen::enter(Time now) {
  const std::string typed = editor_.take();
  std::string_view line = trim(typed);
  history_.add(line);
  text_.scroll_to_end();
  echo(typed, now);
  if (line.starts_with('/') || line.starts_with('\\')) line.remove_prefix(1);
  if (line.empty()) return std::nullopt;
  return std::string(line);
}

void ConsoleScreen::complete(Time now) {
  const std::vector<std::string> choices = complete_word(editor_, completer_);
  if (choices.empty()) return;
  text_.scroll_to_end();
  echo(editor_.text(), now);
  print(in_columns(choices, columns_), now);
}

void ConsoleScreen::echo(std::string_view typed, Time now) {
  text_.end_line();
  print(std::string(kPrompt).append(typed) + '\n', now, true);
}

void ConsoleScreen::recall(const std::optional<std::string>& line) {
  if (line) editor_.set(*line);
}

// The game's picture is dimmed, so that text can be read whatever it shows.
void ConsoleScreen::draw_backdrop(const Painter& painter, int bottom, float opacity) {
  const Size size{painter.width(), bottom};
  painter.gradient({}, size, faded({8, 10, 14}, opacity), faded({22, 27, 36}, opacity));
  if (pictures_.has("conback")) {
    painter.stretched({0, bottom - painter.height()}, {painter.width(), painter.height()}, "conback",
                      {110, 110, 110, 150});
  }
  painter.fill({0, bottom - kInputHeight}, {size.width, kInputHeight}, {0, 0, 0, 150});
  painter.fill({0, bottom}, {size.width, 1}, kAccentColour);
  painter.gradient({0, bottom + 1}, {size.width, 5}, {0, 0, 0, 130}, {0, 0, 0, 0});
}

void ConsoleScreen::draw_down_to(const Painter& painter, int bottom, float opacity) {
  const int input_top = bottom - kInputHeight;
  columns_ = columns_of(painter);
  rows_ = input_top / kLineHeight;
  draw_backdrop(painter, bottom, opacity);

  int y = input_top - kLineHeight - 1;
  if (text_.is_scrolled()) {
    painter.centred(y, "- more below -", {.tint = kAccentColour});
    y -= kLineHeight;
  }
  for (const Scrollback::Row& row : text_.rows_in_view(rows_ + 1, columns_)) {
    painter.text({kGlyph, y}, row.text);
    y -= kLineHeight;
  }

  const int input_y = input_top + (kInputHeight - kGlyph) / 2;
  painter.text({kGlyph, input_y}, kPrompt, {.tint = kAccentColour});
  editor_.draw(painter, {kGlyph + Painter::width_of(kPrompt), input_y},
               columns_ - static_cast<int>(kPrompt.size()));
}

}  // namespace bulkhead
