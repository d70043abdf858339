#include "shared/protocol/shedding.h"

#include <algorithm>
#include <utility>

namespace bulkhead {
namespace {

// As std::partition, without the branches that go wrong every other time.
template <typename Test>
Contender* move_to_front(Contender* first, Contender* last, const Test& belongs) {
  for (Contender* each = first; each != last; ++each) {
    const Contender moved = std::exchange(*each, *first);
    *first = moved;
    first += belongs(moved) ? 1 : 0;
  }
  return first;
}

// Moves to the end the fewest of the most remote whose weights come to `wanted`, and returns the first of
// them.
template <typename Weight>
Contender* shed(Contender* first, Contender* last, std::ptrdiff_t wanted, const Weight& weight_of) {
  while (wanted > 0 && first != last) {
    std::swap(first[(last - first) / 2], last[-1]);
    const Contender pivot = last[-1];
    Contender* const middle = move_to_front(first, last - 1, [&](Contender each) { return each < pivot; });
    std::swap(*middle, last[-1]);
    std::ptrdiff_t beyond = 0;
    for (const Contender* each = middle + 1; each != last; ++each) beyond += weight_of(*each);
    if (beyond >= wanted) {
      first = middle + 1;
    } else {
      wanted -= beyond + weight_of(pivot);
      last = middle;
    }
  }
  return last;
}

}  // namespace

std::span<Contender> keep_nearest(std::span<Contender> contenders, std::size_t most) {
  Contender* const first = contenders.data();
  const auto surplus = std::ssize(contenders) - static_cast<std::ptrdiff_t>(most);
  return {first, shed(first, first + contenders.size(), surplus, [](Contender) { return 1; })};
}

std::span<Contender> save_bytes(std::span<Contender> contenders, std::ptrdiff_t excess) {
  if (excess <= 0) return contenders;
  Contender *const first = contenders.data(), *const last = first + contenders.size();
  Contender* const costly = move_to_front(first, last, [](Contender each) { return each.cost() <= 0; });
  return {first, shed(costly, last, excess, [](Contender each) { return each.cost(); })};
}

}  // namespace bulkhead
