// Everything that the player can do to the window. Like the host's events, they are plain data.
#pragma once

#include <string>
#include <variant>

#include "host/client/input/keys.h"

namespace bulkhead {

// A notch of the wheel is a press and a release.
struct KeyEvent {
  Key key;
  bool down = true;
  bool repeated = false;
  bool ctrl = false, shift = false, alt = false;
};

// Typed or pasted, in UTF-8.
struct TextEvent {
  std::string text;
};

struct MouseEvent {
  float x, y;    // The pointer, in pixels.
  float dx, dy;  // In the mouse's own counts.
};

// Each from -1 to 1, right and down.
struct SticksEvent {
  float left_x = 0, left_y = 0, right_x = 0, right_y = 0;
};

struct FocusEvent {
  bool gained;
};

struct CloseEvent {};

using InputEvent = std::variant<KeyEvent, TextEvent, MouseEvent, SticksEvent, FocusEvent, CloseEvent>;

}  // namespace bulkhead
