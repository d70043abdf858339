// A direction crosses the network as one byte: the nearest of 162 fixed unit vectors.
#pragma once

#include <cstdint>

#include "shared/math/vec3.h"

namespace bulkhead {

inline constexpr int kDirections = 162;

std::uint8_t pack_direction(const Vec3& direction);
// Zero for an index that names no direction.
Vec3 unpack_direction(std::uint8_t index);

}  // namespace bulkhead
