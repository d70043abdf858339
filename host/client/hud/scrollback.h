#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "shared/base/time.h"

namespace bulkhead {

// `line` as rows of at most `columns` letters, broken at spaces where it can be. There is at least one.
std::vector<std::string_view> wrap(std::string_view line, int columns);

// The newest lines that were printed. They are kept whole and wrapped when read, so any width suits.
class Scrollback {
 public:
  static constexpr std::size_t kMaxLines = 2048;
  static constexpr std::size_t kMaxLineBytes = 1024;  // A longer line goes on as the next.

  struct Row {
    std::string_view text;  // Good until the next change.
    Time printed;
  };

  // A line may come in pieces. Text that starts with byte 1 or 2 is coloured, as in Quake II.
  void print(std::string_view text, Time now, bool coloured = false);
  // What is printed next starts a line.
  void end_line() { line_is_open_ = false; }
  void clear();

  // The place being read stays on the same text while more is printed. Positive `rows` go back.
  void scroll(int rows, int columns);
  void scroll_to_end() { place_ = {}; }
  bool is_scrolled() const { return place_.lines > 0 || place_.rows > 0; }

  // Up to `count` rows, from the bottom up: those at the place being read, or the newest.
  std::vector<Row> rows_in_view(int count, int columns) const { return rows_from(place_, count, columns); }
  std::vector<Row> newest_rows(int count, int columns) const { return rows_from({}, count, columns); }

 private:
  struct Line {
    std::string text;
    Time printed;
  };
  // What is hidden below the view: whole lines, then rows of the next.
  struct Place {
    int lines = 0, rows = 0;
  };

  void start_line(Time now);
  std::vector<Row> rows_from(Place place, int count, int columns) const;

  std::deque<Line> lines_;  // Newest first.
  bool line_is_open_ = false;
  bool overwrites_ = false;  // After a carriage return.
  Place place_;
};

}  // namespace bulkhead
