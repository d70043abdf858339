#include "host/client/hud/inventory.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/client/hud/stats.h"
#include "host/client/input/bindings.h"
#include "host/client/session/level_state.h"

namespace bulkhead {
namespace {

constexpr int kRows = 14;
constexpr int kMargin = 12;
constexpr int kHeading = 34;
constexpr int kPanelWidth = 288;

std::string row_text(std::string_view name, int count, const Bindings& bindings) {
  const std::vector<Key> keys = bindings.keys_for(std::string("use ").append(name));
  const std::string key = keys.empty() ? "" : name_of(keys.front());
  return fmt::format("{:>6} {:4} ", key.substr(0, 6), count)
      .append(name)
      .substr(0, (kPanelWidth - 2 * kMargin) / kGlyph);
}

}  // namespace

void draw_inventory(const Painter& painter, const LevelState& level, const Bindings& bindings) {
  std::vector<int> carried;
  for (int item = 0; item < kMaxAssets; item++) {
    if (level.inventory[item] != 0) carried.push_back(item);
  }
  const int selected = level.frame.player.stats[kStatSelectedItem];
  const int count = static_cast<int>(carried.size()), shown = std::min(count, kRows);
  const int selected_row = static_cast<int>(std::ranges::lower_bound(carried, selected) - carried.begin());
  const int first = std::clamp(selected_row - kRows / 2, 0, count - shown);

  const Size size{kPanelWidth, kHeading + std::max(shown, 1) * kLineHeight + 6};
  const Spot corner{(painter.width() - size.width) / 2, (painter.height() - size.height) / 2 - 12};
  const int left = corner.x + kMargin;
  painter.plate(corner, size, kAccentColour);
  painter.text({left, corner.y + 6}, "INVENTORY", {.tint = kAccentColour});
  if (shown < count) {
    const std::string range = fmt::format("{}-{} of {}", first + 1, first + shown, count);
    painter.text({corner.x + size.width - kMargin - Painter::width_of(range), corner.y + 6}, range,
                 {.tint = kDimColour});
  }
  painter.text({left, corner.y + 19}, "   key have item", {.tint = kDimColour});
  painter.fill({left, corner.y + kHeading - 4}, {size.width - 2 * kMargin, 1}, faded(kDimColour, 0.4F));

  for (int row = 0; row < shown; row++) {
    const int item = carried[first + row], y = corner.y + kHeading + row * kLineHeight;
    if (item == selected)
      painter.fill({corner.x, y - 1}, {size.width, kLineHeight}, faded(kAccentColour, 0.3F));
    painter.text({left, y}, row_text(level.configstrings[kCsItems + item], level.inventory[item], bindings),
                 {.ink = item == selected ? Ink::kAsWritten : Ink::kColoured});
  }
}

}  // namespace bulkhead
