#pragma once

#include <string_view>

namespace bulkhead {

// Reads a layout as Quake II does. A word that starts with a quote runs to the next, newlines and all, and //
// starts a comment. Outside quotes, a byte beyond ASCII is a blank.
class LayoutWords {
 public:
  explicit LayoutWords(std::string_view layout) : rest_(layout) {}

  bool at_end() const { return rest_.empty(); }
  // Empty past the end.
  std::string_view next();
  // As C's atoi, so 0 for a word, but never so large that a sum of a few could overflow.
  int next_number();

 private:
  void skip_blanks();

  std::string_view rest_;
};

}  // namespace bulkhead
