#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace bulkhead {

// Anything that can be bound. A key that types an ASCII character has that code, in lower case.
enum class Key : std::uint8_t {
  kNone = 0,
  kTab = 9,
  kEnter = 13,
  kEscape = 27,
  kSpace = 32,
  kConsole = '`',
  kBackspace = 127,
  kUp,
  kDown,
  kLeft,
  kRight,
  kAlt,
  kCtrl,
  kShift,
  kF1,
  kF2,
  kF3,
  kF4,
  kF5,
  kF6,
  kF7,
  kF8,
  kF9,
  kF10,
  kF11,
  kF12,
  kInsert,
  kDelete,
  kPageDown,
  kPageUp,
  kHome,
  kEnd,
  kPause,
  kCapsLock,
  kPadHome,
  kPadUp,
  kPadPageUp,
  kPadLeft,
  kPad5,
  kPadRight,
  kPadEnd,
  kPadDown,
  kPadPageDown,
  kPadEnter,
  kPadInsert,
  kPadDelete,
  kPadSlash,
  kPadMinus,
  kPadPlus,
  kPadStar,
  kMouse1,
  kMouse2,
  kMouse3,
  kMouse4,
  kMouse5,
  kWheelUp,
  kWheelDown,
  kButtonA,
  kButtonB,
  kButtonX,
  kButtonY,
  kButtonBack,
  kButtonGuide,
  kButtonStart,
  kLeftStick,
  kRightStick,
  kLeftShoulder,
  kRightShoulder,
  kDpadUp,
  kDpadDown,
  kDpadLeft,
  kDpadRight,
  kLeftTrigger,
  kRightTrigger,
};
inline constexpr int kKeyCount = 256;

// As `bind` takes it: "w", "SPACE", "MOUSE1". Empty for a code that is no key.
std::string name_of(Key key);
// In any letter case.
std::optional<Key> key_named(std::string_view name);

}  // namespace bulkhead
