#include "host/client/hud/loading_screen.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/client/hud/scrollback.h"

namespace bulkhead {
namespace {

constexpr Size kBar{256, 4};
constexpr int kLightWidth = 48;
constexpr auto kLightStep = std::chrono::milliseconds(5);  // For each unit that it moves.
constexpr int kMaxRows = 3;

std::vector<std::string_view> first_rows(const Painter& painter, std::string_view text) {
  const int columns = std::max(painter.width() / kGlyph - 2, 1);
  std::vector<std::string_view> rows = wrap(text.substr(0, std::size_t{kMaxRows} * columns), columns);
  rows.resize(std::min<std::size_t>(rows.size(), kMaxRows));
  return rows;
}

void draw_bar(const Painter& painter, Spot at, std::optional<float> progress) {
  painter.fill({at.x - 1, at.y - 1}, {kBar.width + 2, kBar.height + 2}, {60, 70, 88});
  painter.fill(at, kBar, {8, 10, 14});
  int from = 0, to = 0;
  if (progress) {
    const float share = *progress > 0 ? std::min(*progress, 1.0F) : 0;  // NaN is 0.
    to = static_cast<int>(share * kBar.width);
    painter.centred(at.y + 10, fmt::format("{}%", static_cast<int>(share * 100)), {.tint = kAccentColour});
  } else {
    const auto head =
        static_cast<int>(painter.now().time_since_epoch() / kLightStep % (kBar.width + kLightWidth));
    from = std::max(head - kLightWidth, 0);
    to = std::clamp(head, from, kBar.width);
  }
  painter.gradient({at.x + from, at.y}, {to - from, kBar.height}, {255, 205, 110}, kAccentColour);
}

}  // namespace

void LoadingScreen::draw(const Painter& painter) const {
  constexpr Rgba kEdge{12, 15, 22}, kMiddle{38, 48, 66};
  const int middle = painter.height() / 2;
  painter.gradient({}, {painter.width(), middle}, kEdge, kMiddle);
  painter.gradient({0, middle}, {painter.width(), painter.height() - middle}, kMiddle, kEdge);

  // A title that is short enough is twice the size.
  const bool is_large = 2 * Painter::width_of(title) + 2 * kGlyph <= painter.width();
  const int times = is_large ? 2 : 1;
  const Painter heading = painter.enlarged(times);
  const std::vector<std::string_view> rows =
      is_large ? std::vector<std::string_view>{title} : first_rows(painter, title);
  int y = (middle - 16) / times - static_cast<int>(rows.size()) * kLineHeight;
  for (const std::string_view row : rows) {
    heading.centred(y, row, {.shadow = true});
    y += kLineHeight;
  }

  draw_bar(painter, {(painter.width() - kBar.width) / 2, middle}, progress);
  y = middle + 26;
  for (const std::string_view row : first_rows(painter, status)) {
    painter.centred(y, row);
    y += kLineHeight;
  }
  if (can_cancel) painter.centred(painter.height() - 24, "Esc cancels", {.tint = kDimColour});
}

}  // namespace bulkhead
