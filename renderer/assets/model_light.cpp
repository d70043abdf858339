#include "renderer/assets/model_light.h"

#include <algorithm>

#include "renderer/common/numbers.h"
#include "shared/abi/appearance.h"
#include "shared/math/angles.h"

namespace bulkhead::render {
namespace {

constexpr float kKeep = -1;

// A later shell overrides the channels that it has.
constexpr struct {
  std::uint32_t flag;
  Vec3 colour;
} kShells[] = {
    {kRenderShellHalfDamage, {0.56F, 0.59F, 0.45F}},
    {kRenderShellDouble, {0.9F, 0.7F, kKeep}},
    {kRenderShellRed, {1, kKeep, kKeep}},
    {kRenderShellGreen, {kKeep, 1, kKeep}},
    {kRenderShellBlue, {kKeep, kKeep, 1}},
};

Vec3 shell_colour(std::uint32_t flags) {
  Vec3 colour;
  for (const auto& shell : kShells) {
    if ((flags & shell.flag) == 0) continue;
    for (int i = 0; i < 3; ++i) colour[i] = shell.colour[i] == kKeep ? colour[i] : shell.colour[i];
  }
  return colour;
}

}  // namespace

Vec3 entity_light(const SceneEntity& entity, const Scene& scene, const Vec3& ambient) {
  constexpr float kLeast = 0.1F;
  const auto has = [&](std::uint32_t flags) { return (entity.flags & flags) != 0; };
  if ((scene.flags & kViewInfrared) != 0 && has(kRenderInfraredVisible)) return {1, 0, 0};

  Vec3 light = has(kRenderShells)       ? shell_colour(entity.flags)
               : has(kRenderFullBright) ? Vec3{1, 1, 1}
                                        : ambient;
  if (has(kRenderMinLight) && std::ranges::max(light.v) <= kLeast) light = {kLeast, kLeast, kLeast};
  if (has(kRenderGlow)) {
    constexpr double kPulsesASecond = 7 / (2 * std::numbers::pi);
    const float pulse = 0.1F * SinCos::of(360 * phase_of(scene.time * kPulsesASecond)).sin;
    for (float& channel : light.v) channel = std::max(channel + pulse, channel * 0.8F);
  }
  return bounded(light, 0, 16);
}

}  // namespace bulkhead::render
