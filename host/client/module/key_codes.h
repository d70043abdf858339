#pragma once

#include "host/client/input/keys.h"

namespace bulkhead {

// As DarkPlaces numbers it, which the specification prescribes.
constexpr int module_key_code(Key key) {
  // From Key::kCapsLock to Key::kWheelDown.
  constexpr int kIrregular[] = {155, 164, 165, 166, 161, 162, 163, 158, 159, 160, 172, 157,
                                167, 168, 170, 171, 169, 512, 513, 514, 517, 518, 515, 516};
  constexpr int kFirstButton = 768;
  const auto after = [&](Key first) { return static_cast<int>(key) - static_cast<int>(first); };
  static_assert(std::size(kIrregular) == static_cast<int>(Key::kButtonA) - static_cast<int>(Key::kCapsLock));
  if (key >= Key::kButtonA) return kFirstButton + after(Key::kButtonA);
  return key >= Key::kCapsLock ? kIrregular[after(Key::kCapsLock)] : static_cast<int>(key);
}

}  // namespace bulkhead
