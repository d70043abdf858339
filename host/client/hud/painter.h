#pragma once

#include <string_view>

#include "renderer/api/renderer.h"
#include "shared/base/time.h"

namespace bulkhead {

// Where and when flat things are drawn. It lasts for one frame.
struct Surface {
  Canvas& canvas;
  Renderer& renderer;
  Rect area;  // The window, or one eye's half of it.
  Time now;
};

inline constexpr int kGlyph = 8;  // The width and height of a letter of the font.

struct Point {
  int x = 0, y = 0;
};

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
  // A `scale` of 0 is chosen from the area's height. Any is lowered until 320 by 240 units fit.
  Painter(const Surface& surface, int scale);

  int width() const { return size_.width; }
  int height() const { return size_.height; }
  int scale() const { return scale_; }
  Time now() const { return surface_.now; }
  Rgba palette_colour(std::uint8_t index) const { return surface_.renderer.palette_colour(index); }
  Size size_of(std::string_view picture) const;

  void fill(Point at, Size size, Rgba colour) const;
  void gradient(Point at, Size size, Rgba top, Rgba bottom) const;
  void picture(Point at, std::string_view name) const;
  void stretched(Point at, Size size, std::string_view name, Rgba tint = {}) const;
  // One line, in which every byte is a letter.
  void text(Point at, std::string_view line, const TextStyle& style = {}) const;
  void centred(int y, std::string_view line, const TextStyle& style = {}) const;

  static int width_of(std::string_view line) { return static_cast<int>(line.size()) * kGlyph; }

 private:
  bool shows(Point at, Size size) const;
  Rect in_pixels(Point at, Size size) const;
  void letters(Point at, std::string_view line, Ink ink, Rgba tint) const;

  Surface surface_;
  int scale_;
  Size size_;
  ImageId font_;
};

}  // namespace bulkhead
