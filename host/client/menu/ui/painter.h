#pragma once

#include <initializer_list>
#include <string_view>

#include "host/client/menu/ui/gui.h"

namespace bulkhead::menu {

enum class Align { kLeft, kCentre, kRight };

struct TextStyle {
  TextSize size = TextSize::kBody;
  Rgba colour = kInk;
  Align align = Align::kLeft;
};

// Draws into ImGui's current window, in the stage's units. Text is only ever drawn: no label is an id or a
// format, so a name from a server or a file needs no escaping.
class Painter {
 public:
  explicit Painter(const Gui& gui);

  void fill(const Rect& where, Rgba colour) const { shade(where, colour, colour); }
  // From left to right.
  void shade(const Rect& where, Rgba from, Rgba to) const;
  // Convex, and clockwise.
  void polygon(std::initializer_list<Point> corners, Rgba colour) const;
  // Points right if `size` is positive.
  void arrow(Point centre, float size, Rgba colour) const;
  void panel(const Rect& where) const;

  // One line, centred from top to bottom. What does not fit gives way to an ellipsis.
  void text(const Rect& where, std::string_view text, const TextStyle& style = {}) const;
  // Wrapped, from the top. What does not fit is cut off.
  void paragraph(const Rect& where, std::string_view text, const TextStyle& style = {}) const;
  float width_of(std::string_view text, TextSize size) const;
  float height_of(std::string_view paragraph, float width) const;

  // The whole window, which is at least the stage.
  Rect window() const;
  float scale() const { return gui_.scale(); }
  Rect to_pixels(const Rect& rect) const;
  Point to_stage(Point pixel) const;

 private:
  const Gui& gui_;
  Point origin_;  // The stage's corner, in pixels.
};

// What stands behind the pages: a bulkhead's door with its lock turning, or the game, dimmed.
void paint_backdrop(const Painter& painter, bool over_game, double seconds);

}  // namespace bulkhead::menu
