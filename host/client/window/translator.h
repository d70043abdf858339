#pragma once

#include <SDL.h>

#include "host/client/window/window.h"

namespace bulkhead {

// Turns SDL's events into ours, and opens game controllers as they are plugged in.
class Window::Translator {
 public:
  // `density` is pixels to a unit of the desktop.
  void translate(const SDL_Event& event, float density, std::vector<InputEvent>& out);

 private:
  void take_key(const SDL_KeyboardEvent& event, std::vector<InputEvent>& out);
  void take_axis(const SDL_ControllerAxisEvent& event, std::vector<InputEvent>& out);
  void pull_trigger(Key trigger, float travel, std::vector<InputEvent>& out);

  SticksEvent sticks_;
  bool triggers_[2] = {};
  bool console_key_typed_ = false;
};

}  // namespace bulkhead
