#pragma once

#include <optional>
#include <string>

#include "host/client/input/keys.h"

namespace bulkhead::menu {

struct Point {
  float x = 0, y = 0;
};

// What a key or a controller's button means in a menu.
enum class Action {
  kNone,
  kUp,
  kDown,
  kLeft,
  kRight,
  kPageUp,
  kPageDown,
  kFirst,
  kLast,
  kAccept,
  kBack,
  kClear,
  kErase,
};

// One thing that the player did, by whichever device.
struct Gesture {
  Action action = Action::kNone;
  Key key = Key::kNone;  // Newly pressed.
  bool by_controller = false;
  std::string text{};

  std::optional<Point> pointer{};  // Where it has moved to, in pixels.
  std::optional<bool> button{};    // The mouse's first has gone down, or up.
  float wheel = 0;                 // Notches up.
};

}  // namespace bulkhead::menu
