#pragma once

#include "host/core/standard_output.h"
#include "host/daemon/console/keyboard.h"
#include "host/daemon/console/line_editor.h"

namespace bulkhead {

// The line being typed, kept on the terminal's last row while the server's output passes above it. A long
// line scrolls sideways, so that there is only ever one row to erase.
class Prompt {
 public:
  struct Listener {
    std::function<void(const std::string&)> on_line;
    LineEditor::Completer on_tab;
    std::function<void()> on_drawn;  // Not by print() or show(). The output may have had to keep it.
  };

  // Whether stdin and stdout are one terminal, which can move its cursor.
  static bool suits_terminal();
  // Null if that terminal cannot be used without waiting for it.
  static std::unique_ptr<Prompt> open(EventLoop& loop, StandardOutput& output,
                                      std::vector<std::string> history, Listener listener);

  Prompt(EventLoop& loop, StandardOutput& output, kj::AutoCloseFd terminal,
         std::unique_ptr<LineEditor> editor, Listener listener);

  // Hides the line, until show().
  void print(std::string_view text);
  // Does nothing while the terminal is behind.
  void show();

 private:
  void hide();
  void take_keys(std::string_view keys);
  void follow_keyboard();

  StandardOutput& output_;
  std::unique_ptr<LineEditor> editor_;
  Listener listener_;
  bool shown_ = false;
  bool marks_pastes_ = false;  // The terminal has been asked to.
  bool mid_line_ = false;      // Of the output.
  bool broke_line_ = false;    // To make room, ahead of the output's own line break.
  Keyboard keyboard_;          // Last, since it has the line hidden as it goes.
};

}  // namespace bulkhead
