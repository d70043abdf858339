#include "host/client/input/keys.h"

#include <array>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

// From Key::kBackspace on, in the order of the enum. They are the names that other engines' configs use.
constexpr auto kLongNames = std::to_array<std::string_view>({"BACKSPACE",    "UPARROW",
                                                             "DOWNARROW",    "LEFTARROW",
                                                             "RIGHTARROW",   "ALT",
                                                             "CTRL",         "SHIFT",
                                                             "F1",           "F2",
                                                             "F3",           "F4",
                                                             "F5",           "F6",
                                                             "F7",           "F8",
                                                             "F9",           "F10",
                                                             "F11",          "F12",
                                                             "INS",          "DEL",
                                                             "PGDN",         "PGUP",
                                                             "HOME",         "END",
                                                             "PAUSE",        "CAPSLOCK",
                                                             "KP_HOME",      "KP_UPARROW",
                                                             "KP_PGUP",      "KP_LEFTARROW",
                                                             "KP_5",         "KP_RIGHTARROW",
                                                             "KP_END",       "KP_DOWNARROW",
                                                             "KP_PGDN",      "KP_ENTER",
                                                             "KP_INS",       "KP_DEL",
                                                             "KP_SLASH",     "KP_MINUS",
                                                             "KP_PLUS",      "KP_MULTIPLY",
                                                             "MOUSE1",       "MOUSE2",
                                                             "MOUSE3",       "MOUSE4",
                                                             "MOUSE5",       "MWHEELUP",
                                                             "MWHEELDOWN",   "BTN_A",
                                                             "BTN_B",        "BTN_X",
                                                             "BTN_Y",        "BTN_BACK",
                                                             "BTN_GUIDE",    "BTN_START",
                                                             "STICK_LEFT",   "STICK_RIGHT",
                                                             "SHOULDR_LEFT", "SHOULDR_RIGHT",
                                                             "DP_UP",        "DP_DOWN",
                                                             "DP_LEFT",      "DP_RIGHT",
                                                             "TRIG_LEFT",    "TRIG_RIGHT"});
constexpr int kFirstLong = static_cast<int>(Key::kBackspace);
static_assert(kFirstLong + kLongNames.size() == static_cast<int>(Key::kRightTrigger) + 1);

// Characters that a config could not hold as they are.
constexpr std::pair<char, std::string_view> kSpeltOut[] = {{'\t', "TAB"},  {'\r', "ENTER"},    {27, "ESCAPE"},
                                                           {' ', "SPACE"}, {';', "SEMICOLON"}, {'"', "QUOTE"},
                                                           {'$', "DOLLAR"}};

}  // namespace

std::string name_of(Key key) {
  const int code = static_cast<int>(key);
  for (const auto& [character, name] : kSpeltOut) {
    if (code == character) return std::string(name);
  }
  if (code < ' ' || (code >= 'A' && code <= 'Z') || key > Key::kRightTrigger) return "";
  return code < kFirstLong ? std::string(1, static_cast<char>(code))
                           : std::string(kLongNames[code - kFirstLong]);
}

std::optional<Key> key_named(std::string_view name) {
  if (name.size() == 1 && name[0] > ' ' && name[0] < kFirstLong) return static_cast<Key>(to_lower(name)[0]);
  for (int code = 0; code < kKeyCount && !name.empty(); code++) {
    if (equal_ignoring_case(name, name_of(static_cast<Key>(code)))) return static_cast<Key>(code);
  }
  return std::nullopt;
}

}  // namespace bulkhead
