#pragma once

#include <memory>
#include <vector>

#include "host/client/input/input_event.h"
#include "shared/base/result.h"
#include "shared/media/image.h"

struct SDL_Window;

namespace bulkhead {

// An SDL window with an OpenGL 3.3 core context, and the source of every InputEvent.
class Window {
 public:
  struct Mode {
    Size
        size;  // While it is not full screen. In the desktop's units, which on a dense screen are not pixels.
    bool full_screen = false, vsync = true;

    bool operator==(const Mode&) const = default;
  };

  // The context is current.
  static Result<std::unique_ptr<Window>> open(const Mode& mode, bool with_controllers = true);
  ~Window();

  static void* find_gl_function(const char* name);

  // The size follows the player's dragging.
  const Mode& mode() const { return mode_; }
  void set_mode(const Mode& mode);
  Size pixels() const;
  bool is_visible() const;

  // A captured mouse is hidden, and gives its raw motion.
  void capture_mouse(bool captured);
  std::vector<InputEvent> take_events();
  void present();

  // For an error before there is a window. It does nothing without a display.
  static void show_error(const std::string& text);

 private:
  class Translator;

  Window();

  SDL_Window* window_ = nullptr;
  void* context_ = nullptr;
  Mode mode_;
  bool captured_ = false;
  std::unique_ptr<Translator> translator_;
};

}  // namespace bulkhead
