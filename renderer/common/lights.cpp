#include "renderer/common/lights.h"

#include "renderer/common/numbers.h"

namespace bulkhead::render {

std::vector<DynamicLight> usable_lights(const Scene& scene) {
  constexpr float kMaxRadius = 8192, kMaxColour = 16;
  std::vector<DynamicLight> lights;
  for (const DynamicLight& light : scene.lights) {
    if (lights.size() == kMaxLights) break;
    if (!is_finite(light.origin) || !is_finite(light.colour) || !(light.radius > 0)) continue;
    lights.push_back(
        {light.origin, bounded(light.colour, -kMaxColour, kMaxColour), bounded(light.radius, 0, kMaxRadius)});
  }
  return lights;
}

Vec3 dynamic_light_at(std::span<const DynamicLight> lights, const Vec3& point) {
  Vec3 sum;
  for (const DynamicLight& light : lights) {
    const float strength = (light.radius - length(point - light.origin)) / 256;
    if (strength > 0) sum = sum + light.colour * strength;
  }
  return sum;
}

}  // namespace bulkhead::render
