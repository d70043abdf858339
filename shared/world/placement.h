#pragma once

#include "shared/abi/edict.h"
#include "shared/world/excerpts.h"
#include "shared/world/map.h"

namespace bulkhead {

inline Bounds4 own_box(const Edict& edict) {
  return {lanes_at<offsetof(Edict, mins)>(edict), lanes_at<offsetof(Edict, maxs)>(edict)};
}

inline Bounds4 bounds_in_world(const Edict& edict) {
  return {lanes_at<offsetof(Edict, absmin)>(edict), lanes_at<offsetof(Edict, absmax)>(edict)};
}

// Fills in the fields of an edict that follow from its position and shape: size, s.solid, absmin, absmax, and
// its clusters and areas. Returns absmin and absmax.
Bounds4 place_edict(Edict& edict, Excerpts& excerpts);

// Whether what is placed so stands in one of those areas, and in one of those clusters.
bool is_in_sight(const Placement& place, const Map& map, ByteView areas, ByteView clusters);

}  // namespace bulkhead
