// Most questions about the world concern a small part of it, and most planes on the way down the tree pass
// that part by. An excerpt is the tree without them: a third of the steps, to the same leaves in the same
// order.
//
// Space is divided into cubes. A cube's excerpt serves the cube and a margin around it, and is made when it
// is first needed.
#pragma once

#include <limits>
#include <vector>

#include "shared/world/geometry.h"

namespace bulkhead {

class Excerpts {
 public:
  // It takes all its memory here. Once that is used up, further cubes get the whole tree.
  explicit Excerpts(const Hull& whole);

  // A hull that answers as the whole does for anything within the box.
  Hull around(const Bounds4& box) {
    const bool has_one = last_region_.holds(box) || choose_for(box);
    return has_one ? Hull{whole_.geometry, last_root_, nodes_.data()} : whole_;
  }

 private:
  static constexpr NodeRef kTooLarge = std::numeric_limits<NodeRef>::max();

  struct Slot {
    std::uint32_t cube = 0;  // 0 if it is free.
    NodeRef root = kTooLarge;
  };

  struct Part {
    NodeRef root;
    std::uint8_t holds;
  };

  bool choose_for(const Bounds4& box);
  NodeRef find_or_make(std::uint32_t at, std::uint32_t cube, const Bounds4& region);
  Part copy(NodeRef ref, const Bounds4& region, std::size_t most_nodes);

  Hull whole_;
  std::vector<Slot> slots_;  // A hash table.
  std::size_t cubes_ = 0;
  std::vector<Geometry::Node> nodes_;

  Bounds4 last_region_{splat(1), splat(-1)};  // Questions come in runs about one place.
  NodeRef last_root_ = 0;
};

}  // namespace bulkhead
