#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "shared/abi/physics.h"
#include "shared/math/bounds.h"

namespace bulkhead {

// Sorts entities by where they are, to find those near a box quickly. These "areas" are the game API's word,
// and have nothing to do with a map's.
//
// The world is halved four times, and an entity is listed in the smallest cell that holds it whole. Mods
// depend on the order that results, which decides who touches a trigger first and breaks ties between traces.
//
// The lists are kept here by entity number, so nothing that a mod writes over an edict can break them.
class AreaLists {
 public:
  explicit AreaLists(const Bounds& world);

  // Entities are numbered from 0 to count - 1. Those that remain keep their places.
  void resize(int count);

  // Moves the entity to the end of its list.
  void insert(int entity, const Bounds& bounds, AreaType type);
  void remove(int entity);

  // Calls visit(entity) for all in the cells that the box overlaps, until it returns false. The order is a
  // cell's own list, then its upper half, then its lower. The lists must not change meanwhile.
  template <typename Visit>
  void for_each_near(const Bounds& box, AreaType type, Visit visit) const {
    const Link* const links = links_.data();
    std::array<int, kLevels> deferred;  // Lower halves.
    int waiting = 0;
    int cell = 0;
    while (true) {
      const std::uint32_t head = head_of(cell, type);
      for (std::uint32_t link = links[head].next; link != head; link = links[link].next) {
        if (!visit(static_cast<int>(link - kHeads))) return;
      }
      if (cell < kSplitCells) {
        const Split& split = splits_[cell];
        if (box.mins[split.axis] < split.at) deferred[waiting++] = lower_half(cell);
        if (box.maxs[split.axis] > split.at) {
          cell = upper_half(cell);
          continue;
        }
      }
      if (waiting == 0) return;
      cell = deferred[--waiting];
    }
  }

 private:
  static constexpr int kLevels = 4;
  static constexpr int kSplitCells = (1 << kLevels) - 1;
  static constexpr int kCells = 2 * kSplitCells + 1;
  static constexpr std::uint32_t kHeads = 2 * kCells;

  struct Split {
    int axis;
    float at;
  };

  // Each list is a ring through its head. An entity that is in none is a ring by itself.
  struct Link {
    std::uint32_t previous, next;
  };

  static int upper_half(int cell) { return 2 * cell + 1; }
  static int lower_half(int cell) { return 2 * cell + 2; }
  static std::uint32_t head_of(int cell, AreaType type) {
    return type == AreaType::kSolid ? cell : kCells + cell;
  }

  void split(int cell, const Bounds& bounds);
  int cell_holding(const Bounds& bounds) const;

  std::array<Split, kSplitCells> splits_{};
  std::vector<Link> links_;  // The heads, then the entities.
};

}  // namespace bulkhead
