// The numbers by which a mod says how an entity or a view is to look. Only clients give them meaning.
#pragma once

#include <cstdint>

namespace bulkhead {

// EntityState::effects.
inline constexpr std::uint32_t kEffectRotate = 1U << 0, kEffectGib = 1U << 1, kEffectBlaster = 1U << 3,
                               kEffectRocket = 1U << 4, kEffectGrenade = 1U << 5,
                               kEffectHyperblaster = 1U << 6, kEffectBfg = 1U << 7,
                               kEffectColourShell = 1U << 8, kEffectPowerScreen = 1U << 9,
                               kEffectAnimate01 = 1U << 10, kEffectAnimate23 = 1U << 11,
                               kEffectAnimateAll = 1U << 12, kEffectAnimateAllFast = 1U << 13,
                               kEffectFlies = 1U << 14, kEffectQuad = 1U << 15, kEffectPent = 1U << 16,
                               kEffectTeleporter = 1U << 17, kEffectFlag1 = 1U << 18, kEffectFlag2 = 1U << 19,
                               kEffectIonRipper = 1U << 20, kEffectGreenGib = 1U << 21,
                               kEffectBlueHyperblaster = 1U << 22, kEffectSpinningLights = 1U << 23,
                               kEffectPlasma = 1U << 24, kEffectTrap = 1U << 25, kEffectTracker = 1U << 26,
                               kEffectDouble = 1U << 27, kEffectSphereTranslucent = 1U << 28,
                               kEffectTagTrail = 1U << 29, kEffectHalfDamage = 1U << 30,
                               kEffectTrackerTrail = 1U << 31;

// EntityState::renderfx. kRenderBeam is in state.h.
inline constexpr std::uint32_t kRenderMinLight = 1U << 0, kRenderViewerModel = 1U << 1,
                               kRenderWeaponModel = 1U << 2, kRenderFullBright = 1U << 3,
                               kRenderDepthHack = 1U << 4, kRenderTranslucent = 1U << 5,
                               kRenderFrameLerp = 1U << 6, kRenderCustomSkin = 1U << 8, kRenderGlow = 1U << 9,
                               kRenderShellRed = 1U << 10, kRenderShellGreen = 1U << 11,
                               kRenderShellBlue = 1U << 12, kRenderInfraredVisible = 1U << 15,
                               kRenderShellDouble = 1U << 16, kRenderShellHalfDamage = 1U << 17,
                               kRenderUseDisguise = 1U << 18;
inline constexpr std::uint32_t kRenderShells =
    kRenderShellRed | kRenderShellGreen | kRenderShellBlue | kRenderShellDouble | kRenderShellHalfDamage;

// PlayerState::rdflags.
inline constexpr int kViewUnderwater = 1, kViewNoWorld = 2, kViewInfrared = 4;

// EntityState::event.
enum class EntityEvent : std::uint8_t {
  kNone,
  kItemRespawn,
  kFootstep,
  kFallShort,
  kFall,
  kFallFar,
  kPlayerTeleport,
  kOtherTeleport,
};

}  // namespace bulkhead
