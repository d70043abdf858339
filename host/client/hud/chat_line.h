#pragma once

#include <optional>
#include <string>

#include "host/client/hud/line_editor.h"

namespace bulkhead {

struct ChatMessage {
  bool to_team = false;
  std::string text;  // Printable ASCII without double quotes, so it can go between a pair of them.
};

// The line in which the player types to the others.
class ChatLine {
 public:
  static constexpr std::size_t kMaxTyped = 150;  // Where mods cut a message.

  void open(bool to_team);
  void close() { open_ = false; }
  bool is_open() const { return open_; }

  // Enter and Escape close it. Enter returns the message, unless that is blank.
  std::optional<ChatMessage> handle(const InputEvent& event);
  void draw(const Painter& painter, int y) const;

 private:
  LineEditor editor_{kMaxTyped};
  bool open_ = false, to_team_ = false;
};

}  // namespace bulkhead
