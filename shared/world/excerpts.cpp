#include "shared/world/excerpts.h"

#include <algorithm>

namespace bulkhead {
namespace {

constexpr float kCubeSize = 128;
constexpr float kMargin = 48;  // Holds a player who climbs a step, wherever in the cube.
constexpr float kCubesToOrigin = 512, kFarthestCube = 256;

constexpr std::uint32_t kSlots = 1 << 13;
constexpr std::size_t kNodesFetchedAhead = 14;
constexpr std::size_t kMostExcerptNodes = 1 << 16;  // 2 MiB, of which a match touches a part.
constexpr std::size_t kMostNodesInCube = 1 << 10;
constexpr std::uint32_t kProbeStep = 2731;  // Odd, so that it comes to every slot.

}  // namespace

Excerpts::Excerpts(const Hull& whole) : whole_(whole), slots_(kSlots) { nodes_.reserve(kMostExcerptNodes); }

bool Excerpts::choose_for(const Bounds4& box) {
  const Float4 middle = greater(lesser((box.mins + box.maxs) * (0.5f / kCubeSize), splat(kFarthestCube)),
                                splat(-kFarthestCube));
  const Int4 place = __builtin_convertvector(middle + kCubesToOrigin, Int4);
  const Float4 corner = (__builtin_convertvector(place, Float4) - kCubesToOrigin) * kCubeSize;
  const Bounds4 region{corner - kMargin, corner + (kCubeSize + kMargin)};
  if (!region.holds(box)) return false;

  // In a map of ordinary size, each cube has a slot to itself, beside its neighbours'.
  const std::uint32_t cube = place[0] | place[1] << 10 | place[2] << 20;
  const std::uint32_t at = (place[0] + place[1] * 27 + place[2] * 27 * 27) % kSlots;
  const NodeRef root = slots_[at].cube == cube ? slots_[at].root : find_or_make(at, cube, region);
  if (root == kTooLarge) return false;
  last_region_ = region;
  last_root_ = root;
  // The nodes are seldom in the cache, and a walk would wait for one after another.
  for (std::size_t node = std::max(root, 0), end = std::min(node + kNodesFetchedAhead, nodes_.size());
       node < end; node += 2)
    __builtin_prefetch(&nodes_[node]);
  return true;
}

NodeRef Excerpts::find_or_make(std::uint32_t at, std::uint32_t cube, const Bounds4& region) {
  while (slots_[at].cube != cube && slots_[at].cube != 0) at = (at + kProbeStep) % kSlots;
  Slot& slot = slots_[at];
  const std::size_t first = nodes_.size(), most = first + kMostNodesInCube;
  if (slot.cube == cube || cubes_ == kSlots / 2 || most > kMostExcerptNodes) return slot.root;

  cubes_++;
  slot.cube = cube;
  const NodeRef root = copy(whole_.root, region.grown(splat(1)), most).root;  // The unit is for rounding.
  if (nodes_.size() < most) return slot.root = root;
  nodes_.resize(first);
  return kTooLarge;
}

Excerpts::Part Excerpts::copy(NodeRef ref, const Bounds4& region, std::size_t most_nodes) {
  constexpr int kFront = Geometry::kFront, kBack = Geometry::kBack;
  while (!is_leaf(ref)) {
    const Geometry::Node& node = whole_.nodes[ref];
    const int sides = node.sides_reached_by(region);
    if (sides != (1 << kFront | 1 << kBack)) {
      ref = node.children[sides == 1 << kFront ? kFront : kBack];
      continue;
    }
    const std::size_t at = nodes_.size();
    if (at == most_nodes) return {};
    nodes_.push_back(node);
    const Part front = copy(node.children[kFront], region, most_nodes);
    const Part back = copy(node.children[kBack], region, most_nodes);
    nodes_[at].children = {front.root, back.root};
    nodes_[at].holds = {front.holds, back.holds};
    return {static_cast<NodeRef>(at), static_cast<std::uint8_t>(front.holds | back.holds)};
  }
  return {ref, folded(whole_.geometry.leaf(ref).contents)};
}

}  // namespace bulkhead
