#pragma once

#include "shared/math/vec3.h"

namespace bulkhead {

// A box along the axes. Nothing requires that mins <= maxs, since mods supply both.
struct Bounds {
  Vec3 mins, maxs;

  constexpr Bounds moved(const Vec3& by) const { return {by + mins, by + maxs}; }
  constexpr Bounds grown(float by) const { return {mins - Vec3{by, by, by}, maxs + Vec3{by, by, by}}; }

  // Boxes that only share a face, an edge or a corner touch too.
  constexpr bool touches(const Vec3& low, const Vec3& high) const {
    return !(low[0] > maxs[0] || high[0] < mins[0] || low[1] > maxs[1] || high[1] < mins[1] ||
             low[2] > maxs[2] || high[2] < mins[2]);
  }
  constexpr bool touches(const Bounds& other) const { return touches(other.mins, other.maxs); }
};

}  // namespace bulkhead
