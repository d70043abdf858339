// The light, sound and smoke of a shot. The message has only the shooter and a number for the weapon.
#pragma once

#include "host/client/view/stage.h"

namespace bulkhead::view {

// Long enough to be seen, and short enough that a machine gun flickers.
inline constexpr float kFlashSeconds = 0.04F;

inline constexpr Vec3 kYellowLight{1, 1, 0}, kGreenLight{0, 1, 0}, kRocketLight{1, 0.5F, 0.2F},
    kRailLight{0.5F, 0.5F, 1}, kDarkness{-1, -1, -1};

// These do nothing for a number that stands for no weapon.
void start_player_flash(int entity, std::uint8_t weapon, Stage& stage);
void start_monster_flash(int entity, std::uint8_t muzzle, Stage& stage);

void preload_player_flashes(Speaker& speaker);

}  // namespace bulkhead::view
