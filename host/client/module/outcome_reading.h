#pragma once

#include <span>

#include "ipc/rpc/outcome.h"
#include "shared/base/result.h"

namespace bulkhead {

// How many a module has added.
struct AssetCounts {
  std::size_t models = 0, pictures = 0;
};

// Checks a flattened rpc::Outcome, whatever it holds: every count is within its limit, every number is finite
// and within its range, and everything that is referred to exists. `assets` grows by those that it adds.
Result<Outcome> read_outcome(std::span<const std::uint64_t> message, AssetCounts& assets);

}  // namespace bulkhead
