#include "host/client/hud/messages.h"

#include <algorithm>

#include "host/client/hud/scrollback.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kNoticeColumns = 36;

std::vector<std::string_view> rows_of(std::string_view text, int columns) {
  std::vector<std::string_view> rows;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    for (const std::string_view row : wrap(line, columns)) rows.push_back(row);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return rows;
}

}  // namespace

void CentrePrint::show(std::string_view text, Time until) {
  text_ = text.substr(0, kMaxBytes);
  until_ = until;
}

void CentrePrint::draw(const Painter& painter) const {
  const float opacity = opacity_until(until_, painter.now());
  if (opacity == 0) return;
  const std::vector<std::string_view> rows = rows_of(text_, painter.width() / kGlyph);
  // A long message is a page, which mods draw with frames whose rows must touch.
  const bool is_page = rows.size() > 4;
  const int page_top = std::max((painter.height() - static_cast<int>(rows.size()) * kGlyph) / 3, 0);
  int y = is_page ? page_top : painter.height() * 3 / 10;
  for (const std::string_view row : rows) {
    painter.centred(y, row, {.tint = faded({}, opacity), .shadow = true});
    y += is_page ? kGlyph : kLineHeight;
  }
}

void Notices::show(std::string_view text, Time now) {
  text = trim(text).substr(0, kMaxBytes);
  if (text.empty()) return;
  std::erase_if(notices_, [&](const Notice& notice) { return notice.text == text; });
  if (notices_.size() == kMaxShown) notices_.pop_back();
  notices_.insert(notices_.begin(), {std::string(text), now + kLifetime});
}

void Notices::draw(const Painter& painter, int bottom) const {
  for (const Notice& notice : notices_) {
    const float opacity = opacity_until(notice.until, painter.now());
    if (opacity == 0) continue;
    const std::vector<std::string_view> rows = rows_of(notice.text, kNoticeColumns);
    Size size{0, static_cast<int>(rows.size()) * kLineHeight + 8};
    for (const std::string_view row : rows) size.width = std::max(size.width, Painter::width_of(row) + 14);

    const Spot corner{painter.width() - size.width - 4, bottom - size.height};
    painter.plate(corner, size, kAccentColour, opacity);
    int y = corner.y + 5;
    for (const std::string_view row : rows) {
      painter.text({corner.x + 8, y}, row, {.tint = faded({}, opacity)});
      y += kLineHeight;
    }
    bottom = corner.y - 3;
  }
}

}  // namespace bulkhead
