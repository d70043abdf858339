#include "shared/world/area_lists.h"

namespace bulkhead {

AreaLists::AreaLists(const Bounds& world) {
  split(0, world);
  resize(0);
}

void AreaLists::split(int cell, const Bounds& bounds) {
  if (cell >= kSplitCells) return;
  const Vec3 size = bounds.maxs - bounds.mins;
  const int axis = size[0] > size[1] ? 0 : 1;
  const float middle = (bounds.maxs[axis] + bounds.mins[axis]) / 2;
  splits_[cell] = {axis, middle};

  Bounds upper = bounds;
  Bounds lower = bounds;
  upper.mins[axis] = lower.maxs[axis] = middle;
  split(upper_half(cell), upper);
  split(lower_half(cell), lower);
}

void AreaLists::resize(int count) {
  while (links_.size() > kHeads + count) {
    remove(static_cast<int>(links_.size() - 1 - kHeads));
    links_.pop_back();
  }
  for (auto link = static_cast<std::uint32_t>(links_.size()); link < kHeads + count; ++link) {
    links_.push_back({link, link});
  }
}

int AreaLists::cell_holding(const Bounds& bounds) const {
  int cell = 0;
  while (cell < kSplitCells) {
    const Split& split = splits_[cell];
    if (bounds.mins[split.axis] > split.at) {
      cell = upper_half(cell);
    } else if (bounds.maxs[split.axis] < split.at) {
      cell = lower_half(cell);
    } else {
      break;
    }
  }
  return cell;
}

void AreaLists::insert(int entity, const Bounds& bounds, AreaType type) {
  remove(entity);
  const std::uint32_t link = kHeads + entity;
  const std::uint32_t head = head_of(cell_holding(bounds), type);
  const std::uint32_t last = links_[head].previous;
  links_[link] = {last, head};
  links_[last].next = links_[head].previous = link;
}

void AreaLists::remove(int entity) {
  const std::uint32_t link = kHeads + entity;
  const auto [previous, next] = links_[link];
  links_[previous].next = next;
  links_[next].previous = previous;
  links_[link] = {link, link};
}

}  // namespace bulkhead
