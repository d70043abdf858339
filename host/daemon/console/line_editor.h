#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace bulkhead {

// What Tab does to the text before the cursor.
struct Completion {
  std::size_t replaced = 0;  // Bytes at its end.
  std::string text;
  std::vector<std::string> choices{};  // To be shown.
};

// libedit's editing and history, cut off from the terminal: keys go in, in pieces of any size, and lines come
// out.
//
// libedit waits for keys in the middle of an escape sequence or a search. So it runs as a coroutine, on a
// thread that works only while feed() waits for it, and what it would draw is thrown away.
class LineEditor {
 public:
  // Is called during feed().
  using Completer = std::function<Completion(std::string_view before_cursor)>;

  struct Reaction {
    std::vector<std::string> lines;    // That were entered.
    std::vector<std::string> choices;  // Of the last Tab.
    bool clears_screen = false;
  };

  // The part of the line that is around the cursor.
  struct View {
    std::string text;
    int cursor = 0;  // In columns.
  };

  // `history` starts with the oldest line. Null on a machine without pseudo-terminals.
  static std::unique_ptr<LineEditor> open(std::vector<std::string> history, Completer completer);
  ~LineEditor();

  Reaction feed(std::string_view keys);
  View view(int columns) const;

 private:
  class Coroutine;

  explicit LineEditor(std::unique_ptr<Coroutine> coroutine);

  std::unique_ptr<Coroutine> coroutine_;
};

}  // namespace bulkhead
