// What a list of overlapping shapes adds up to.
#pragma once

#include <span>
#include <vector>

#include "mods/arena/mapbuilder/scene.h"

namespace bulkhead::mapbuilder {

// A piece of the surface between two kinds of contents.
struct Face {
  Polygon polygon;
  HalfSpace plane;  // Faces the viewer.
  int texture = 0;
  bool drawn = true;
};

struct Brush {
  Volume volume;  // A side without a polygon is a bevel.
  int contents = 0;
};

int contents_at(std::span<const Shape> shapes, const Vec3& point);

// Every surface at which `contents_at` changes.
std::vector<Face> make_faces(std::span<const Shape> shapes);

// Makes neighbours share their vertices exactly. Otherwise renderers leave pinholes along the seams.
void weld(std::vector<Face>& faces);

// The collision brushes: boxes with the later rooms cut out of them, and fillers as they are.
std::vector<Brush> make_brushes(std::span<const Shape> shapes);

}  // namespace bulkhead::mapbuilder
