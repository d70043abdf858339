#include "shared/world/area_lists.h"

#include <utility>

namespace bulkhead {

AreaLists::AreaLists(const Bounds& world) {
  int splits_made = 0;
  split(0, 0, world, splits_made);
}

void AreaLists::split(int cell, int level, const Bounds& bounds, int& splits_made) {
  if (level == kLevels) return;
  const Vec3 size = bounds.maxs - bounds.mins;
  const int axis = size[0] > size[1] ? 0 : 1;
  const float middle = (bounds.maxs[axis] + bounds.mins[axis]) / 2;
  const int cells_in_half = (1 << (kLevels - level)) - 1;
  const int upper_half = cell + 1, lower_half = upper_half + cells_in_half;

  FourSplits& four = splits_[splits_made / 4];
  const int lane = splits_made++ % 4;
  four.is_across_y[lane] = -axis;
  four.at[lane] = middle;
  four.in_upper_half[lane] = ((1 << cells_in_half) - 1) << upper_half;
  four.in_lower_half[lane] = ((1 << cells_in_half) - 1) << lower_half;

  Bounds upper = bounds;
  Bounds lower = bounds;
  upper.mins[axis] = lower.maxs[axis] = middle;
  split(upper_half, level + 1, upper, splits_made);
  split(lower_half, level + 1, lower, splits_made);
}

void AreaLists::resize(int count) {
  for (int entity = count; entity < std::ssize(listings_); ++entity) remove(entity);
  listings_.resize(count);
}

// The cells that hold it lie within each other, and the smallest has the highest number.
int AreaLists::cell_holding(const Bounds4& bounds) const {
  const Cells holders = cells_passing(bounds, [](Float4 mins, Float4 maxs, Float4 at) {
    return Halves{mins > at, ~(mins > at) & (maxs < at)};
  });
  return static_cast<int>(std::bit_width(holders)) - 1;
}

void AreaLists::insert(int entity, const Bounds4& bounds, AreaType type) {
  remove(entity);
  const int cell = cell_holding(bounds);
  Lists& lists = lists_of(type);
  std::vector<std::uint16_t>& entities = lists.by_cell[cell].entities;
  listings_[entity] = {type, static_cast<std::uint16_t>(cell), static_cast<std::uint16_t>(entities.size())};
  entities.push_back(static_cast<std::uint16_t>(entity));
  lists.occupied |= 1U << cell;
}

void AreaLists::remove(int entity) {
  const Listing listing = std::exchange(listings_[entity], {});
  if (listing.type == AreaType{}) return;
  Lists& lists = lists_of(listing.type);
  List& list = lists.by_cell[listing.cell];
  list.entities[listing.place] = 0;
  if (++list.gaps * 4 <= list.entities.size()) return;

  std::uint16_t kept = 0;
  for (const std::uint16_t each : list.entities) {
    list.entities[kept] = each;
    listings_[each].place = kept;
    kept += each != 0 ? 1 : 0;
  }
  list.entities.resize(kept);
  list.gaps = 0;
  if (kept == 0) lists.occupied &= ~(1U << listing.cell);
}

}  // namespace bulkhead
