// One model's BSP tree. Its upper levels follow the walls of rooms and the portals, and end in clusters:
// convex cells that visibility and areas work on. Everything else only cuts a cluster into leaves.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "mods/arena/mapbuilder/csg.h"

namespace bulkhead::mapbuilder {

// A node's index, or the complement of a leaf's.
using Child = int;

struct Node {
  HalfSpace plane;
  Bounds box;
  std::array<Child, 2> children{};  // Front, back.
  int first_face = 0, face_count = 0;
};

struct Leaf {
  Bounds box;
  int contents = 0;
  int cluster = -1;
  std::vector<int> faces, brushes;
};

struct Hit {
  Vec3 point;
  Vec3 normal;  // Zero if the segment starts in a solid.
};

struct Tree {
  Bounds box = kNoBounds;
  std::vector<Node> nodes;  // The first is the root. There is none if the model has no surface.
  std::vector<Leaf> leaves;
  std::vector<Face> faces;  // Those that are drawn, each small enough for a lightmap.
  std::vector<Brush> brushes;
  std::vector<Volume> clusters;

  // Where the segment first enters a solid leaf.
  std::optional<Hit> first_hit(const Vec3& from, const Vec3& to, Child at = 0) const;
};

Tree make_tree(const Scene& scene, std::size_t model);

}  // namespace bulkhead::mapbuilder
