#pragma once

#include <span>

#include "mods/arena/mapbuilder/build_map.h"
#include "mods/arena/mapbuilder/visibility.h"

namespace bulkhead::mapbuilder {

// Lights the faces and lays everything out as a file. `trees` has one tree for each of the scene's models.
Result<Bytes> write_map(const Scene& scene, std::span<const Tree> trees, const ClusterSets& pvs,
                        const Areas& areas, MapOptions options);

}  // namespace bulkhead::mapbuilder
