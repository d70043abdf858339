#include "shared/world/area_portals.h"

#include <algorithm>
#include <numeric>

namespace bulkhead {

AreaPortals::AreaPortals(const Map& map)
    : passages_(map.passages()), open_(map.portal_count()), group_(map.area_count()) {
  regroup();
}

bool AreaPortals::set(int portal, bool open) {
  if (!is_portal(portal)) return false;
  if (open_[portal] != open) {
    open_[portal] = open;
    regroup();
  }
  return true;
}

bool AreaPortals::is_open(int portal) const { return is_portal(portal) && open_[portal]; }

int AreaPortals::write_area_bits(int area, std::span<std::uint8_t, 32> bits) const {
  static_assert(bsp::kMaxAreas <= decltype(bits)::extent * 8);
  const bool outside = area == 0 || !is_area(area);
  const int area_count = static_cast<int>(group_.size());
  std::fill(bits.begin(), bits.end(), 0);
  for (int other = 0; other < area_count; ++other) {
    if (outside || connected(area, other)) bits[other / 8] |= 1U << other % 8;
  }
  return (area_count + 7) / 8;
}

// Each merge leaves one group fewer, so there are fewer merges than areas.
void AreaPortals::regroup() {
  std::iota(group_.begin(), group_.end(), 0);
  for (const Map::Passage& passage : passages_) {
    const int from = group_[passage.from_area];
    const int to = group_[passage.to_area];
    if (from == to || !open_[passage.portal]) continue;
    std::replace(group_.begin(), group_.end(), std::max(from, to), std::min(from, to));
  }
}

}  // namespace bulkhead
