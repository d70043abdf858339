// How a world's clusters connect: which can see and hear which, and how portals part them into areas.
#pragma once

#include <array>
#include <vector>

#include "mods/arena/mapbuilder/tree.h"

namespace bulkhead::mapbuilder {

// A way out of a cluster.
struct Opening {
  Polygon polygon;
  HalfSpace plane;  // Faces out.
  int to = 0;
};

// For each cluster, its ways out.
using Openings = std::vector<std::vector<Opening>>;
Openings find_openings(const std::vector<Volume>& clusters);

// For each cluster, a flag for every cluster.
using ClusterSets = std::vector<std::vector<bool>>;

// Errs only towards visible.
ClusterSets make_pvs(const Openings& openings);

// Whatever is visible from a visible cluster.
ClusterSets make_phs(const ClusterSets& pvs);

struct Areas {
  int count = 1;  // Area 0 is the rock.
  std::vector<int> of_cluster;
  std::vector<std::array<int, 2>> of_portal;
};

Result<Areas> make_areas(const Model& world, const std::vector<Volume>& clusters, const Openings& openings);

}  // namespace bulkhead::mapbuilder
