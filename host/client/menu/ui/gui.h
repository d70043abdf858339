#pragma once

#include <array>
#include <string>

#include "host/client/menu/ui/gesture.h"
#include "host/client/menu/ui/style.h"
#include "renderer/api/renderer.h"

struct ImFont;
struct ImGuiContext;

namespace bulkhead::menu {

// Dear ImGui, with no back end: gestures go in, and a canvas comes out. It gets the mouse alone. Its own way
// of moving by keys suits tool windows, and how it is fed differs between its versions, so Form does that.
class Gui {
 public:
  explicit Gui(const std::string& font_path);
  ~Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;

  // Before a frame's passes. Makes the fonts sharp for this window, and sees that the renderer has them.
  void prepare(Renderer& renderer, Size window);
  void renderer_changed() { atlas_ = ImageId::kNone; }
  void release_button() { button_ = false; }

  // A pass lays everything out and reacts to one gesture. A frame may have many, of which the last is drawn.
  void begin_pass(const Gesture& gesture);
  void end_pass();
  void draw_last_pass(Renderer& renderer);

  Size window() const { return window_; }
  float scale() const { return scale_; }  // Pixels to a unit of the stage.
  ImFont& font(TextSize size) const { return *fonts_[static_cast<int>(size)]; }

 private:
  void build_fonts();
  void upload_fonts(Renderer& renderer);

  ImGuiContext* context_;
  Bytes typeface_;
  std::array<ImFont*, kTextHeights.size()> fonts_{};
  ImageId atlas_ = ImageId::kNone;
  Size window_;
  float scale_ = 0;
  Point pointer_{-1, -1};
  bool button_ = false;
  Canvas canvas_;
};

}  // namespace bulkhead::menu
