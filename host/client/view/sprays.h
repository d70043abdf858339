// The sprays that more than one table of effects has.
#pragma once

#include "host/client/view/particles.h"

namespace bulkhead::view {

// What a shot knocks out of a wall or a body, up to `reach` units from it.
constexpr Spray chips(const Colours& colours, int count, float reach = 31) {
  return {.count = count, .colours = colours, .scatter = cube(4), .reach = {0, reach}, .drift = cube(20)};
}

inline constexpr Spray kTeleportSpray{.count = 1053,
                                      .colours = shades(7),
                                      .aim = Aim::kOutward,
                                      .scatter = {18, 18, 26},
                                      .lift = 9,
                                      .push = {50, 113},
                                      .life = {0.3F, 0.44F}};

}  // namespace bulkhead::view
