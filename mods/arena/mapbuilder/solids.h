// The forms that a shape's options give to its box. A direction is a count of quarter turns from +X.
#pragma once

#include <vector>

#include "mods/arena/mapbuilder/geometry.h"

namespace bulkhead::mapbuilder {

// About the Z axis.
Vec3 turned(Vec3 point, int quarters);
Bounds turned(const Bounds& box, int quarters);

// Step `index` of `count` that climb along +X. A room's steps are the air above them.
Bounds step_of(Bounds box, int index, int count, bool is_room);

// The part below, or else above, a slope that climbs from edge to edge.
Volume wedged(const Volume& volume, int rise, bool keeps_upper, int texture);

// Without the four upright edges of `box`.
Volume bevelled(Volume volume, const Bounds& box, float bevel, int texture);

// The prism along `axis` that just fits in it.
Volume rounded(Volume volume, int axis, int sides, int texture);

// The pieces that remain above an arch, which springs from the lower ends of `axis`.
std::vector<Volume> arched(const Volume& volume, int axis, int texture);

}  // namespace bulkhead::mapbuilder
