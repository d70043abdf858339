#include "shared/protocol/configstrings.h"

#include <algorithm>

namespace bulkhead {

std::size_t Configstrings::capacity(int index) {
  int end = index + 1;
  if (index >= kCsStatusBar && index < kCsAirAccelerate) end = kCsAirAccelerate;
  if (index >= kCsGeneral) end = kMaxConfigstrings;
  return (end - index) * kConfigstringSlot - 1;
}

bool Configstrings::set(int index, std::string_view text) {
  text = text.substr(0, std::min(text.find('\0'), capacity(index)));
  if ((*this)[index] == text) return false;
  *std::ranges::copy(text, &text_[index * kConfigstringSlot]).out = '\0';
  return true;
}

int Configstrings::after(int index) const {
  return index + 1 + static_cast<int>((*this)[index].size() / kConfigstringSlot);
}

}  // namespace bulkhead
