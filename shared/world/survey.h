// Proves that a map's nodes are safe to walk, and notes what lies under each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "shared/base/result.h"
#include "shared/world/geometry.h"

namespace bulkhead {

// Walks recurse, so this bounds their stack. Real maps are about 30 deep, and rarely 100.
inline constexpr int kMaxTreeDepth = 1024;

// The brushes and sides that one trace can meet, counted once for each leaf that they are in. It bounds the
// time of a trace. A real map of 2 MB has about 100,000.
inline constexpr std::uint64_t kMaxTreeWeight = 1 << 26;

// The lowest and the highest of some clusters. It is empty if first > last.
struct ClusterSpan {
  std::int32_t first = std::numeric_limits<std::int32_t>::max();
  std::int32_t last = -1;

  static ClusterSpan of(std::int32_t cluster) {
    return cluster < 0 ? ClusterSpan{} : ClusterSpan{cluster, cluster};
  }
  ClusterSpan with(ClusterSpan other) const {
    return {std::min(first, other.first), std::max(last, other.last)};
  }
};

// Fails unless all nodes form trees within the limits above, so that a walk from any node ends and meets no
// node twice. Leaves may be shared. The result has the clusters under each node.
Result<std::vector<ClusterSpan>> survey_trees(const bsp::File& file);

}  // namespace bulkhead
