#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "shared/math/vec3.h"

namespace bulkhead {

// What a client module can ask for by name. The first has no name, and is plain particles of one colour.
enum class ParticleEffect : std::uint8_t {
  kPlain,
  kExplosion,
  kBlob,
  kGunshot,
  kWizardSpike,
  kKnightSpike,
  kSpike,
  kSuperSpike,
  kBlood,
  kTeleport,
  kRocketTrail,
  kGrenadeTrail,
  kBloodTrail,
  kBlasterTrail,
  kRailTrail,
  kBubbleTrail,
};

inline constexpr auto kParticleEffectNames = std::to_array<std::string_view>(
    {"", "te_explosion", "te_blob", "te_gunshot", "te_wizspike", "te_knightspike", "te_spike",
     "te_superspike", "te_blood", "te_teleport", "tr_rocket", "tr_grenade", "tr_blood", "tr_blaster",
     "tr_rail", "tr_bubbles"});

static_assert(kParticleEffectNames.size() == static_cast<std::size_t>(ParticleEffect::kBubbleTrail) + 1);

struct ParticleOrder {
  ParticleEffect effect;
  Vec3 origin, toward;      // The second is a velocity, or a trail's end.
  float amount;             // Multiplies their number. For a trail, how long it is already.
  std::uint8_t colour = 0;  // Of plain ones.
  bool is_trail = false;
};

}  // namespace bulkhead
