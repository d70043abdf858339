// The stats that the client itself gives a meaning to. The rest are between the mod and its layouts.
#pragma once

namespace bulkhead {

inline constexpr int kStatHealth = 1;
inline constexpr int kStatAmmo = 3;
inline constexpr int kStatArmour = 5;
inline constexpr int kStatSelectedItem = 12;

inline constexpr int kStatLayouts = 13;
inline constexpr int kShowsLayout = 1, kShowsInventory = 2;

inline constexpr int kStatFlashes = 15;
inline constexpr int kFlashesHealth = 1, kFlashesArmour = 2, kFlashesAmmo = 4;

}  // namespace bulkhead
