#include "shared/world/survey.h"

#include <cstddef>

#include "shared/base/prefault.h"

namespace bulkhead {
namespace {

// Every node before its parent. One that cannot be reached from a root hangs from a cycle.
Result<std::vector<NodeRef>> order_from_below(const std::vector<bsp::Node<bsp::Qbsp>>& nodes) {
  std::vector<bool> has_parent(nodes.size());
  for (const auto& node : nodes) {
    for (const NodeRef child : node.children) {
      if (is_leaf(child)) continue;
      if (has_parent[child]) return fail("node {} is a child twice, so the nodes are not a tree", child);
      has_parent[child] = true;
    }
  }

  std::vector<NodeRef> order;
  order.reserve(nodes.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (!has_parent[node]) order.push_back(static_cast<NodeRef>(node));
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const NodeRef child : nodes[order[next]].children) {
      if (!is_leaf(child)) order.push_back(child);
    }
  }
  if (order.size() < nodes.size()) {
    return fail("{} of the nodes are in or under a cycle, so the nodes are not a tree",
                nodes.size() - order.size());
  }
  std::reverse(order.begin(), order.end());
  return order;
}

struct Subtree {
  int depth = 0;
  std::uint64_t weight = 0;
  ClusterSpan clusters;
};

// By running totals, because many leaves can share one long run of brushes.
Result<std::vector<Subtree>> survey_leaves(const bsp::File& file) {
  std::vector<std::uint64_t> weight_before{0};
  weight_before.reserve(1 + file.leaf_brushes.size());
  for (const std::uint32_t brush : file.leaf_brushes) {
    weight_before.push_back(weight_before.back() + 1 + file.brushes[brush].side_count);
  }
  std::vector<Subtree> leaves;
  reserve_to_fill(leaves, file.leaves.size());
  for (const auto& leaf : file.leaves) {
    const std::uint64_t weight = leaf.brush_count == 0 ? 0
                                                       : weight_before[leaf.first_brush + leaf.brush_count] -
                                                             weight_before[leaf.first_brush];
    if (weight > kMaxTreeWeight) {
      return fail("leaf {} holds {} brushes and sides, but the limit is {}", leaves.size(), weight,
                  kMaxTreeWeight);
    }
    leaves.push_back({0, weight, ClusterSpan::of(static_cast<std::int32_t>(leaf.cluster))});
  }
  return leaves;
}

}  // namespace

Result<std::vector<ClusterSpan>> survey_trees(const bsp::File& file) {
  const auto order = order_from_below(file.nodes);
  if (!order) return order.error();
  const auto leaves = survey_leaves(file);
  if (!leaves) return leaves.error();

  std::vector<Subtree> nodes(file.nodes.size());
  std::vector<ClusterSpan> clusters(nodes.size());
  const auto under = [&](NodeRef ref) { return is_leaf(ref) ? (*leaves)[-1 - ref] : nodes[ref]; };
  for (const NodeRef number : *order) {
    const Subtree front = under(file.nodes[number].children[Geometry::kFront]);
    const Subtree back = under(file.nodes[number].children[Geometry::kBack]);
    const Subtree both{1 + std::max(front.depth, back.depth), front.weight + back.weight,
                       front.clusters.with(back.clusters)};
    if (both.depth > kMaxTreeDepth) {
      return fail("the tree under node {} is deeper than the limit of {}", number, kMaxTreeDepth);
    }
    if (both.weight > kMaxTreeWeight) {
      return fail("node {} holds {} brushes and sides, but the limit is {}", number, both.weight,
                  kMaxTreeWeight);
    }
    nodes[number] = both;
    clusters[number] = both.clusters;
  }
  return clusters;
}

}  // namespace bulkhead
