#pragma once

#include <span>
#include <vector>

#include "renderer/api/scene.h"

namespace bulkhead::render {

inline constexpr std::size_t kMaxLights = 64;

// The first of a scene's lights that are fit for use, with their numbers in range.
std::vector<DynamicLight> usable_lights(const Scene& scene);

// What they add to a model.
Vec3 dynamic_light_at(std::span<const DynamicLight> lights, const Vec3& point);

}  // namespace bulkhead::render
