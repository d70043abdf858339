#include "host/client/view/named_effects.h"

#include "host/client/view/sprays.h"

namespace bulkhead::view {
namespace {

struct NamedLook {
  Trail main, second{.spacing = 0};  // The second is there if it has a spacing.
};

// By ParticleEffect.
constexpr NamedLook kNamedLooks[] = {
    {{chips({}, 1, 0)}},   {{blast(kEmbers)}},     {{blast(kRailBlue)}},      {{chips(kDust, 20)}},
    {{chips(kSlime, 30)}}, {{chips(kEmbers, 20)}}, {{chips(kDust, 10)}},      {{chips(kDust, 20)}},
    {{chips(kGore, 60)}},  {{kTeleportSpray}},     {kSmokeTrail, kFireTrail}, {kSmokeTrail},
    {kRedDrips},           {kYellowBolt},          {kRailSpiral, kRailCore},  {bubbles(32, 5, 6)}};
static_assert(std::size(kNamedLooks) == kParticleEffectNames.size());

void start_part(Trail part, const ParticleOrder& order, double time, Particles& particles) {
  if (order.is_trail) {
    const float laid = std::max(order.amount, 0.F);
    TrailProgress progress{laid, std::fmod(part.spacing - std::fmod(laid, part.spacing), part.spacing)};
    return particles.lay(part, {order.origin, order.toward, time}, progress);
  }
  Spray& spray = part.spray;
  if (order.effect == ParticleEffect::kPlain) spray.colours = shades(order.colour & ~7);
  spray.count =
      static_cast<int>(std::clamp<float>(std::max(spray.count, 1) * order.amount, 0, kMaxParticles));
  if (spray.aim == Aim::kGiven) spray.push = {length(order.toward)};
  particles.spray(spray, order.origin, normalized(order.toward), time);
}

}  // namespace

void start_particles(const ParticleOrder& order, double time, Particles& particles) {
  const NamedLook& look = kNamedLooks[static_cast<int>(order.effect)];
  start_part(look.main, order, time, particles);
  if (look.second.spacing > 0) start_part(look.second, order, time, particles);
}

}  // namespace bulkhead::view
