#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "shared/abi/physics.h"
#include "shared/math/float4.h"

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

  // Entities are numbered from 1 to count - 1. Those that remain keep their places.
  void resize(int count);

  // Moves the entity to the end of its list.
  void insert(int entity, const Bounds4& bounds, AreaType type);
  void remove(int entity);

  // Whether for_each_near() would come to that entity, which is in a list.
  bool is_near(int entity, const Bounds4& box) const {
    return (cells_overlapped_by(box) >> listings_[entity].cell & 1) != 0;
  }

  // Calls visit(entity) for all in the cells that the box overlaps, until it returns false. The order is a
  // cell's own list, then its upper half, then its lower. The lists must not change meanwhile. A gap that
  // an entity has left may come as a 0.
  template <typename Visit>
  void for_each_near(const Bounds4& box, AreaType type, Visit visit) const {
    const Lists& lists = lists_of(type);
    if (lists.occupied == 0) return;
    for (Cells cells = lists.occupied & cells_overlapped_by(box); cells != 0; cells &= cells - 1) {
      for (const int entity : lists.by_cell[std::countr_zero(cells)].entities) {
        if (!visit(entity)) return;
      }
    }
  }

 private:
  // Cells are numbered in the order of a visit, and a set of them has a bit for each.
  using Cells = std::uint32_t;
  static constexpr int kLevels = 4;
  static constexpr int kCells = (2 << kLevels) - 1;

  struct FourSplits {
    Int4 is_across_y;
    Float4 at;
    Int4 in_upper_half, in_lower_half;  // Cells.
  };

  struct Halves {
    Int4 upper, lower;
  };

  struct List {
    std::vector<std::uint16_t> entities;
    std::size_t gaps = 0;
  };

  struct Lists {
    std::array<List, kCells> by_cell;
    Cells occupied = 0;
  };

  struct Listing {
    AreaType type{};  // Neither, if it is in no list.
    std::uint16_t cell = 0, place = 0;
  };

  const Lists& lists_of(AreaType type) const { return lists_[type == AreaType::kSolid ? 0 : 1]; }
  Lists& lists_of(AreaType type) { return lists_[type == AreaType::kSolid ? 0 : 1]; }

  void split(int cell, int level, const Bounds& bounds, int& splits_made);
  template <typename Test>
  Cells cells_passing(const Bounds4& box, const Test& test) const;
  int cell_holding(const Bounds4& bounds) const;
  Cells cells_overlapped_by(const Bounds4& box) const;

  std::array<FourSplits, (1 << kLevels) / 4> splits_{};
  std::array<Lists, 2> lists_;
  std::vector<Listing> listings_;  // By entity.
};

// test(mins, maxs, at) says whether the box goes on into the upper half, and whether into the lower.
template <typename Test>
AreaLists::Cells AreaLists::cells_passing(const Bounds4& box, const Test& test) const {
  Int4 missed{};
#pragma GCC unroll 4
  for (const FourSplits& splits : splits_) {
    const auto across = [&](Float4 corner) {
      return splits.is_across_y ? shuffled<1, 1, 1, 1>(corner) : shuffled<0, 0, 0, 0>(corner);
    };
    const auto [upper, lower] = test(across(box.mins), across(box.maxs), splits.at);
    missed |= (~upper & splits.in_upper_half) | (~lower & splits.in_lower_half);
  }
  return ~(missed[0] | missed[1] | missed[2] | missed[3]) & ((1U << kCells) - 1);
}

inline AreaLists::Cells AreaLists::cells_overlapped_by(const Bounds4& box) const {
  return cells_passing(box, [](Float4 mins, Float4 maxs, Float4 at) { return Halves{maxs > at, mins < at}; });
}

}  // namespace bulkhead
