#pragma once

#include <string_view>

#include "renderer/api/renderer.h"
#include "shared/base/time.h"

namespace bulkhead {

// Where and when flat things are drawn. It lasts for one frame.
struct HudTarget {
  Canvas& canvas;
  Renderer& renderer;
  Rect area;  // The window, or one eye's half of it.
  Time now;
};

inline constexpr int kGlyph = 8;  // The width and height of a letter of the font.
inline constexpr int kLineHeight = 10;

// In units, from the top left corner of the area.
struct Spot {
  int x = 0, y = 0;
};

// Where a letter is in the picture "conchars".
Rect part_of_font(int letter);

// In either colour.
constexpr bool is_space(char letter) { return (letter & 127) == ' '; }

// The top bit of a letter chooses the font's second colour.
enum class Ink { kAsWritten, kColoured, kSwapped };

struct TextStyle {
  Ink ink = Ink::kAsWritten;
  Rgba tint{};
  bool shadow = false;
};

inline constexpr Rgba kPanelColour{12, 15, 20, 215};
inline constexpr Rgba kAccentColour{255, 170, 50};
inline constexpr Rgba kAlarmColour{255, 80, 64};
inline constexpr Rgba kDimColour{165, 172, 184};

// `colour`, with its alpha multiplied by a share from 0 to 1.
Rgba faded(Rgba colour, float share);
// The opacity of something that goes at `end`: 1 until shortly before, and 0 from then on.
float opacity_until(Time end, Time now);

// Draws in the game's own units, each a whole number of pixels so that the font stays sharp. What would lie
// wholly outside the area is left out.
class Painter {
 public:
  // The scale is lowered until 320 by 240 units fit, but is at least 1.
  Painter(const HudTarget& target, int scale);

  // For a heading. It may have less room than a layout needs.
  Painter enlarged(int times) const;

  int width() const { return size_.width; }
  int height() const { return size_.height; }
  int scale() const { return scale_; }
  Time now() const { return target_.now; }
  Rgba palette_colour(std::uint8_t index) const { return target_.renderer.palette_colour(index); }
  Size size_of(std::string_view picture) const;

  void fill(Spot at, Size size, Rgba colour) const;
  void gradient(Spot at, Size size, Rgba top, Rgba bottom) const;
  void picture(Spot at, std::string_view name) const;
  void stretched(Spot at, Size size, std::string_view name, Rgba tint = {}) const;
  // One line, in which every byte is a letter.
  void text(Spot at, std::string_view line, const TextStyle& style = {}) const;
  void centred(int y, std::string_view line, const TextStyle& style = {}) const;

  // A dark box with a stripe of colour down its left side.
  void plate(Spot at, Size size, Rgba stripe, float opacity = 1) const;

  static int width_of(std::string_view line) { return static_cast<int>(line.size()) * kGlyph; }

 private:
  bool shows(Spot at, Size size) const;
  Rect in_pixels(Spot at, Size size) const;
  void letters(Spot at, std::string_view line, Ink ink, Rgba tint) const;

  HudTarget target_;
  int scale_;
  Size size_;
  ImageId font_;
};

}  // namespace bulkhead
