#pragma once

#include <string>
#include <variant>

#include "host/client/input/input_event.h"

namespace bulkhead {

struct ModuleText {
  enum class Kind { kCommand, kStuffed, kCenterPrint, kPrint, kChat };

  Kind kind;
  std::string letters;
};

// What a client module is offered before the engine deals with it.
using ModuleEvent = std::variant<KeyEvent, MouseEvent, ModuleText>;

}  // namespace bulkhead
