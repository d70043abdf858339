#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shared/world/map.h"

namespace bulkhead {

// Which of a map's portals are open, and so which areas are joined. All start closed. The numbers come from
// mods, so every function takes any int. The map must outlive this; copies are independent.
class AreaPortals {
 public:
  explicit AreaPortals(const Map& map);

  // False if the map has no such portal. Calls are not counted: the last one holds.
  bool set(int portal, bool open);
  bool is_open(int portal) const;

  // Every area is connected to itself, even area 0, the outside. A number out of range is to nothing.
  bool connected(int a, int b) const { return is_area(a) && is_area(b) && group_[a] == group_[b]; }

  // Sets a bit for each area that is connected to this one, and returns how many bytes a frame carries. A
  // viewer who is in no area gets them all.
  int write_area_bits(int area, std::span<std::uint8_t, 32> bits) const;

 private:
  bool is_area(int area) const { return static_cast<unsigned>(area) < group_.size(); }
  bool is_portal(int portal) const { return static_cast<unsigned>(portal) < open_.size(); }
  void regroup();

  std::span<const Map::Passage> passages_;
  std::vector<bool> open_;
  std::vector<int> group_;  // For each area, the lowest that it is connected to.
};

}  // namespace bulkhead
