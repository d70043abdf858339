#include "host/client/hud/scrollback.h"

#include <algorithm>

#include "host/client/hud/painter.h"

namespace bulkhead {
namespace {

constexpr std::size_t kTabStop = 4;

}  // namespace

std::vector<std::string_view> wrap(std::string_view line, int columns) {
  const auto room = static_cast<std::size_t>(std::max(columns, 1));
  std::vector<std::string_view> rows;
  while (line.size() > room) {
    std::size_t space = room;
    while (space > 0 && !is_space(line[space])) space--;
    rows.push_back(line.substr(0, space > 0 ? space : room));
    line.remove_prefix(rows.back().size());
    while (!line.empty() && is_space(line.front())) line.remove_prefix(1);
  }
  if (!line.empty() || rows.empty()) rows.push_back(line);
  return rows;
}

void Scrollback::print(std::string_view text, Time now, bool coloured) {
  if (text.starts_with('\1') || text.starts_with('\2')) {
    coloured = true;
    text.remove_prefix(1);
  }
  for (const char letter : text) {
    const bool ends_line = letter == '\n' || letter == '\r';
    if (!line_is_open_ || (!ends_line && lines_.front().text.size() >= kMaxLineBytes)) start_line(now);
    Line& line = lines_.front();
    line.printed = now;
    if (ends_line) {
      line_is_open_ = letter == '\r';
    } else {
      if (overwrites_) line.text.clear();
      if (letter == '\t') {
        line.text.append(kTabStop - line.text.size() % kTabStop, ' ');
      } else {
        line.text += coloured ? static_cast<char>(letter | 128) : letter;
      }
    }
    overwrites_ = letter == '\r';
  }
}

void Scrollback::clear() { *this = {}; }

void Scrollback::scroll(int rows, int columns) {
  if (lines_.empty()) return;
  const auto height_of = [&](int line) { return static_cast<int>(wrap(lines_[line].text, columns).size()); };
  const int oldest = static_cast<int>(lines_.size()) - 1;
  place_.rows = std::min(place_.rows, height_of(place_.lines) - 1) + rows;
  while (place_.rows < 0 && place_.lines > 0) place_.rows += height_of(--place_.lines);
  while (place_.lines < oldest && place_.rows >= height_of(place_.lines)) {
    place_.rows -= height_of(place_.lines++);
  }
  place_.rows = std::clamp(place_.rows, 0, height_of(place_.lines) - 1);
}

void Scrollback::start_line(Time now) {
  if (lines_.size() == kMaxLines) lines_.pop_back();
  lines_.push_front({"", now});
  line_is_open_ = true;
  if (is_scrolled()) place_.lines = std::min(place_.lines + 1, static_cast<int>(lines_.size()) - 1);
}

std::vector<Scrollback::Row> Scrollback::rows_from(Place place, int count, int columns) const {
  std::vector<Row> found;
  for (auto line = lines_.begin() + place.lines; line != lines_.end() && std::ssize(found) < count; ++line) {
    const std::vector<std::string_view> rows = wrap(line->text, columns);
    // A wider window may have left the line with fewer rows than were hidden.
    int row = std::max(static_cast<int>(rows.size()) - 1 - place.rows, 0);
    for (; row >= 0 && std::ssize(found) < count; row--) found.push_back({rows[row], line->printed});
    place.rows = 0;
  }
  return found;
}

}  // namespace bulkhead
