// The menus' look. Lengths are in the units of a stage of 960 by 720, which is scaled to fit the window and
// centred in it.
#pragma once

#include <array>

#include "renderer/api/scene.h"
#include "shared/media/image.h"

namespace bulkhead::menu {

inline constexpr float kStageWidth = 960, kStageHeight = 720;
inline constexpr Rect kPageArea{40, 124, 880, 486};
inline constexpr float kRowHeight = 38, kPadding = 16;

enum class TextSize { kSmall, kBody, kLarge, kTitle };
inline constexpr std::array<float, 4> kTextHeights{19, 23, 38, 104};

inline constexpr Rgba kInk{228, 234, 240}, kDimInk{140, 155, 170}, kDarkInk{16, 18, 22};
inline constexpr Rgba kAccent{255, 174, 42}, kNight{7, 10, 14}, kSteel{30, 42, 54};
inline constexpr Rgba kPanel{10, 14, 19, 238}, kFaint{255, 255, 255, 26};

constexpr Rgba with_alpha(Rgba colour, std::uint8_t alpha) { return {colour.r, colour.g, colour.b, alpha}; }

constexpr Rect inset(const Rect& rect, float across, float down) {
  return {rect.x + across, rect.y + down, rect.width - 2 * across, rect.height - 2 * down};
}

// The part of `rect` between two shares of its width.
constexpr Rect slice(const Rect& rect, float from, float to) {
  return {rect.x + from * rect.width, rect.y, (to - from) * rect.width, rect.height};
}

}  // namespace bulkhead::menu
