// A temp entity is an effect that is told once: an explosion, a trail, sparks. Its type says which fields
// follow.
#pragma once

#include <optional>

#include "shared/protocol/wire.h"

namespace bulkhead {

enum class TempType : std::uint8_t {
  kGunshot,
  kBlood,
  kBlaster,
  kRailTrail,
  kShotgun,
  kExplosion1,
  kExplosion2,
  kRocketExplosion,
  kGrenadeExplosion,
  kSparks,
  kSplash,
  kBubbleTrail,
  kScreenSparks,
  kShieldSparks,
  kBulletSparks,
  kLaserSparks,
  kParasiteAttack,
  kRocketExplosionWater,
  kGrenadeExplosionWater,
  kMedicCable,
  kBfgExplosion,
  kBfgBigExplosion,
  kBossTeleport,
  kBfgLaser,
  kGrappleCable,
  kWeldingSparks,
  kGreenBlood,
  kBlueHyperblaster,
  kPlasmaExplosion,
  kTunnelSparks,
  kBlaster2,
  kRailTrail2,
  kFlame,
  kLightning,
  kDebugTrail,
  kPlainExplosion,
  kFlashlight,
  kForceWall,
  kHeatBeam,
  kMonsterHeatBeam,
  kSteam,
  kBubbleTrail2,
  kMoreBlood,
  kHeatBeamSparks,
  kHeatBeamSteam,
  kChainfistSmoke,
  kElectricSparks,
  kTrackerExplosion,
  kTeleportEffect,
  kBallGoal,
  kWidowBeamOut,
  kNukeBlast,
  kWidowSplash,
  kBigExplosion,
  kQuietExplosion,
  kFlechette,
};
inline constexpr int kTempTypes = 56;

// A type's fields go into these in the order of the message, and the rest stay 0. Nothing is in any range:
// the first word of a beam need not name an entity.
struct TempEntity {
  TempType type{};
  std::array<std::uint8_t, 2> bytes{};  // A count and then a colour, or a colour alone.
  std::array<std::int16_t, 2> words{};  // Entities, or an id and a magnitude.
  std::array<Vec3, 3> points{};         // A place, or a start, an end and an offset.
  Vec3 direction;
  std::int32_t milliseconds = 0;  // How long steam with an id lasts.
};

// Reads what follows kTempEntity.
TempEntity read_temp_entity(Reader& in);

// A type's fields, as letters: b a byte, w two bytes, e the same for an entity's number, p a position, d a
// direction. Null for a type that no client knows. Steam with an id is followed by four more bytes.
const char* fields_of(TempType type);

}  // namespace bulkhead
