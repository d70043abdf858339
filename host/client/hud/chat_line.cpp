#include "host/client/hud/chat_line.h"

#include <algorithm>

#include "shared/base/text.h"

namespace bulkhead {

void ChatLine::open(bool to_team) {
  editor_.take();
  to_team_ = to_team;
  open_ = true;
}

std::optional<ChatMessage> ChatLine::handle(const InputEvent& event) {
  if (!open_) return std::nullopt;
  if (const auto* typed = std::get_if<TextEvent>(&event)) editor_.insert(typed->text);
  const KeyEvent press = pressed_key(event);
  editor_.press(press);
  if (press.key == Key::kEnter || press.key == Key::kEscape) close();
  if (press.key != Key::kEnter) return std::nullopt;

  std::string text(trim(editor_.text()));
  if (text.empty()) return std::nullopt;
  std::ranges::replace(text, '"', '\'');
  return ChatMessage{to_team_, std::move(text)};
}

void ChatLine::draw(const Painter& painter, int y) const {
  if (!open_) return;
  const std::string_view prompt = to_team_ ? "say_team: " : "say: ";
  const int room = painter.width() / kGlyph - 2 - static_cast<int>(prompt.size());
  // The box grows with the text, so that it hides no more of the game than it must.
  const int columns = std::min(std::max(static_cast<int>(editor_.text().size()) + 1, 24), room);
  const int left = kGlyph + Painter::width_of(prompt);
  painter.plate({2, y}, {left + columns * kGlyph, 14}, kAccentColour);
  painter.text({kGlyph, y + 3}, prompt, {.ink = Ink::kColoured});
  editor_.draw(painter, {left, y + 3}, columns);
}

}  // namespace bulkhead
