// What a brush is made of, and how its sides look. Maps, mods and the engine share these numbers.
#pragma once

namespace bulkhead {

inline constexpr int kContentsSolid = 1 << 0;
inline constexpr int kContentsWindow = 1 << 1;
inline constexpr int kContentsAux = 1 << 2;
inline constexpr int kContentsLava = 1 << 3;
inline constexpr int kContentsSlime = 1 << 4;
inline constexpr int kContentsWater = 1 << 5;
inline constexpr int kContentsMist = 1 << 6;
inline constexpr int kContentsAreaPortal = 1 << 15;
inline constexpr int kContentsPlayerClip = 1 << 16;
inline constexpr int kContentsMonsterClip = 1 << 17;
inline constexpr int kContentsCurrentEast = 1 << 18;  // East is +x and north is +y.
inline constexpr int kContentsCurrentNorth = 1 << 19;
inline constexpr int kContentsCurrentWest = 1 << 20;
inline constexpr int kContentsCurrentSouth = 1 << 21;
inline constexpr int kContentsCurrentUp = 1 << 22;
inline constexpr int kContentsCurrentDown = 1 << 23;
inline constexpr int kContentsOrigin = 1 << 24;
inline constexpr int kContentsMonster = 1 << 25;      // Every entity that collides as a box.
inline constexpr int kContentsDeadMonster = 1 << 26;  // In a mask only: corpses count too.
inline constexpr int kContentsDetail = 1 << 27;
inline constexpr int kContentsTranslucent = 1 << 28;
inline constexpr int kContentsLadder = 1 << 29;

inline constexpr int kMaskAll = -1;
inline constexpr int kMaskSolid = kContentsSolid | kContentsWindow;
inline constexpr int kMaskDeadSolid = kMaskSolid | kContentsPlayerClip;
inline constexpr int kMaskPlayerSolid = kMaskDeadSolid | kContentsMonster;
inline constexpr int kMaskMonsterSolid = kMaskSolid | kContentsMonsterClip | kContentsMonster;
inline constexpr int kMaskShot = kMaskSolid | kContentsMonster | kContentsDeadMonster;
inline constexpr int kMaskWater = kContentsWater | kContentsLava | kContentsSlime;
inline constexpr int kMaskOpaque = kContentsSolid | kContentsLava | kContentsSlime;
inline constexpr int kMaskCurrent = kContentsCurrentEast | kContentsCurrentNorth | kContentsCurrentWest |
                                    kContentsCurrentSouth | kContentsCurrentUp | kContentsCurrentDown;

inline constexpr int kSurfaceLight = 1 << 0;
inline constexpr int kSurfaceSlick = 1 << 1;
inline constexpr int kSurfaceSky = 1 << 2;
inline constexpr int kSurfaceWarp = 1 << 3;
inline constexpr int kSurfaceTrans33 = 1 << 4;
inline constexpr int kSurfaceTrans66 = 1 << 5;
inline constexpr int kSurfaceFlowing = 1 << 6;
inline constexpr int kSurfaceNoDraw = 1 << 7;

}  // namespace bulkhead
