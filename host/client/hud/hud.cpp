#include "host/client/hud/hud.h"

#include <algorithm>

#include "host/client/hud/inventory.h"
#include "host/client/hud/stats.h"
#include "host/client/session/level_state.h"

namespace bulkhead {
namespace {

constexpr int kStatusBarHeight = 52;  // With the row that names what was picked up.

Duration seconds_in(const Cvar& cvar) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<float>(cvar.number()));
}

// The dead do not aim, nor does anyone under the scores at the end of a level.
bool aims(const WirePlayer& player) {
  const auto type = static_cast<PmoveType>(player.move_type);
  if (type == PmoveType::kFreeze) return (player.stats[kStatLayouts] & kShowsLayout) == 0;
  return type != PmoveType::kDead && type != PmoveType::kGib;
}

}  // namespace

Hud::Hud(CvarTable& cvars, const AssetSource& assets, const Bindings& bindings, Completer completer)
    : settings_(cvars),
      pictures_(assets),
      bindings_(bindings),
      layouts_(assets),
      console_(pictures_, std::move(completer)) {}

void Hud::begin_level(Time now) {
  pictures_.forget();
  layouts_.begin_level();
  centre_.clear();
  console_.hide_recent(now);
}

void Hud::centre_print(std::string_view text, Time now) {
  centre_.show(text, now + seconds_in(settings_.centre_time));
}

void Hud::add_frame(Duration took) {
  counter_.add_frame(took);
  graphs_.add_frame(took);
}

void Hud::draw_status(const HudTarget& target, const LevelState& level, StatusParts parts) {
  if (!level.has_frame()) return;
  const Painter painter = game_painter(target);
  const WirePlayer& player = level.frame.player;
  const int layouts = parts.layouts ? player.stats[kStatLayouts] : 0;
  if (parts.crosshair && aims(player)) draw_crosshair(painter, pictures_, settings_.crosshair.integer());
  if (parts.status_bar) layouts_.draw(painter, level, level.configstrings[kCsStatusBar]);
  if ((layouts & kShowsLayout) != 0) layouts_.draw(painter, level, level.layout);
  if ((layouts & kShowsInventory) != 0) draw_inventory(painter, level, bindings_);
}

void Hud::draw_messages(const HudTarget& target, GameSigns signs) {
  const Painter painter = game_painter(target);
  centre_.draw(painter);
  if (signs.paused) draw_pause_sign(painter);
  if (signs.connection_lost) draw_connection_sign(painter);

  const Painter small = console_painter(target);
  console_.draw_recent(small, seconds_in(settings_.recent_time));
  chat_.draw(small, ConsoleScreen::recent_height() + 2);
}

void Hud::draw_loading(const HudTarget& target, const LoadingScreen& screen) const {
  screen.draw(console_painter(target));
}

void Hud::draw_overlays(const HudTarget& target, bool console_fills) {
  const Painter painter = console_painter(target);
  const int above_bar = painter.height() - kStatusBarHeight * game_painter(target).scale() / painter.scale();
  if (console_fills) {
    console_.draw_full(painter);
  } else {
    if (settings_.graph.is_on()) graphs_.draw(painter, above_bar);
    if (settings_.show_fps.is_on()) counter_.draw(painter);
    console_.draw(painter);
  }
  notices_.draw(painter, above_bar);
}

// Twice the size from 600 lines, three times from 960, and so on.
Painter Hud::game_painter(const HudTarget& target) const {
  const int chosen = settings_.scale.integer();
  return {target, chosen > 0 ? chosen : (static_cast<int>(target.area.height) + 120) / 360};
}

// Twice the size from 640 lines, three times from 1140, and so on, while the 78 columns of servers' tables
// fit.
Painter Hud::console_painter(const HudTarget& target) const {
  const int chosen = settings_.console_scale.integer();
  const int suited = std::min((static_cast<int>(target.area.height) + 360) / 500,
                              static_cast<int>(target.area.width) / (80 * kGlyph));
  return {target, chosen > 0 ? chosen : suited};
}

}  // namespace bulkhead
