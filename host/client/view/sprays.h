// The sprays and trails that more than one table of effects has.
#pragma once

#include "host/client/view/particles.h"

namespace bulkhead::view {

// What a shot knocks out of a wall or a body, up to `reach` units from it.
constexpr Spray chips(const Colours& colours, int count, float reach = 31) {
  return {.count = count, .colours = colours, .scatter = cube(4), .reach = {0, reach}, .drift = cube(20)};
}

constexpr Spray blast(const Colours& colours, int count = 256, float speed = 192, Range life = {0.63F, 1}) {
  return {.count = count, .colours = colours, .scatter = cube(16), .drift = cube(speed), .life = life};
}

inline constexpr Spray kTeleportSpray{.count = 1053,
                                      .colours = shades(7),
                                      .aim = Aim::kOutward,
                                      .scatter = {18, 18, 26},
                                      .lift = 9,
                                      .push = {50, 113},
                                      .life = {0.3F, 0.44F}};

constexpr Trail streak(int colour, float scatter, float life) {
  return {{.colours = only(colour),
           .scatter = cube(scatter),
           .drift = cube(5),
           .weight = 0,
           .life = {life, life + 0.2F}}};
}
constexpr Trail drips(const Colours& colours) {
  return {.spray = {.colours = colours,
                    .scatter = cube(1),
                    .drift = cube(5),
                    .rise = -40,
                    .weight = 0,
                    .life = {1, 1.4F}},
          .thins = true};
}
inline constexpr Trail kYellowBolt = streak(0xe0, 1, 0.3F), kRedDrips = drips(kGore);
inline constexpr Trail kSmokeTrail{
    .spray = {.colours = kSmoke, .scatter = cube(1), .drift = cube(5), .weight = -40, .life = {1, 1.2F}},
    .thins = true};
inline constexpr Trail kFireTrail{
    {.colours = kFire, .scatter = cube(5), .drift = cube(20), .life = {1, 1.2F}}, 8};
inline constexpr Trail kRailSpiral{
    {.colours = kRailBlue, .reach = {3}, .push = {6}, .weight = 0, .life = {1, 1.2F}}, 1, 0.1F};
inline constexpr Trail kRailCore{
    {.colours = shades(0, 16), .scatter = cube(3), .drift = cube(3), .weight = 0, .life = {0.6F, 0.8F}},
    0.75F};
constexpr Trail bubbles(float spacing, float drift, float rise) {
  return {{.colours = kSmoke,
           .scatter = cube(2),
           .drift = cube(drift),
           .rise = rise,
           .weight = 0,
           .life = {1, 1.2F}},
          spacing};
}

}  // namespace bulkhead::view
