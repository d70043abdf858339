#include "gameproc/autopsy/suspects.h"

#include <algorithm>

namespace bulkhead {
namespace {

constexpr std::uintptr_t kStackRead = 64 << 10;
constexpr std::uintptr_t kOverflowed = 1 << 20;

}  // namespace

void Suspects::add(std::uintptr_t value, int weight) {
  const std::uintptr_t offset = value - reinterpret_cast<std::uintptr_t>(edicts_.first);
  const std::size_t index = offset / edicts_.stride;
  if (index == 0 || index >= static_cast<std::size_t>(edicts_.capacity)) return;
  // A pointer to a field may as well be left over from a comparison with some other entity.
  scores_[index] += offset % edicts_.stride == 0 ? 2 * weight : weight;
}

[[gnu::no_sanitize_address]] void Suspects::add_slots(std::uintptr_t from, std::uintptr_t to) {
  constexpr std::uintptr_t kSlot = sizeof(std::uintptr_t);
  for (std::uintptr_t at = (from + kSlot - 1) / kSlot * kSlot; at + kSlot <= to; at += kSlot) {
    add(*reinterpret_cast<const std::uintptr_t*>(at), 1);
  }
}

// The top of a stack that has overflowed is not there to be read, and a thread's stack is elsewhere.
void Suspects::add_stack(std::uintptr_t top, std::uintptr_t base) {
  if (top >= base) return;
  const std::uintptr_t outer = base - std::min(base - top, kStackRead);
  add_slots(outer, base);
  if (base - top < kOverflowed) add_slots(top, std::min(top + kStackRead, outer));
}

std::size_t Suspects::rank(std::span<std::uint16_t> likeliest) {
  std::size_t count = 0;
  while (count < likeliest.size()) {
    const auto best = std::ranges::max_element(scores_);
    if (*best == 0) break;
    *best = 0;
    const int index = static_cast<int>(best - scores_.begin());
    if (edicts_[index].inuse != 0) likeliest[count++] = index;
  }
  return count;
}

}  // namespace bulkhead
