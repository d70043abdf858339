// Sounds, particles and light styles.
#include "gameproc/csqc/builtins.h"
#include "shared/base/text.h"

namespace bulkhead::csqc {
namespace {

// The volume and the attenuation follow the name.
deed::Sound sound_of(Call call, int name_at, const Vec3& origin) {
  return {checked_name(call.text(name_at)),
          tamed(origin),
          0,
          0,
          std::clamp(tamed(call.number(name_at + 1)), 0.F, 1.F),
          std::clamp(tamed(call.number(name_at + 2)), 0.F, 4.F)};
}

void start_sound(Module& module, Call call) {
  const Cell entity = call.entity(0);
  const int twin = call.variables(entity, Field::kEntityNumber).whole();
  deed::Sound sound = sound_of(call, 2, call.variables.centre_of(entity));
  sound.entity = twin > 0 && twin < kMaxEdicts ? twin : kMaxEdicts + static_cast<int>(entity);
  sound.channel = call.whole(1) & 7;
  module.report.add(std::move(sound));
}

void start_loop(Module& module, Call call) {
  deed::Sound sound = sound_of(call, 1, call.vector(0));
  sound.loops = true;
  module.report.add(std::move(sound));
}

void precache_sound(Module& module, Call call) {
  module.report.add(deed::LoadSound{checked_name(call.text(0))});
  call.give_text(call.text(0));
}

void set_light_style(Module& module, Call call) {
  if (call.whole(0) < 0 || call.whole(0) >= kMaxAssets)
    trap("sets light style {}, which does not exist", call.number(0));
  module.report.add(deed::LightStyle{static_cast<std::uint8_t>(call.whole(0)), checked_name(call.text(1))});
}

void effect_number(Module&, Call call) {
  const auto found = std::ranges::find(kParticleEffectNames, to_lower(call.text(0)));
  call.give(found != kParticleEffectNames.end() ? static_cast<double>(found - kParticleEffectNames.begin())
                                                : 0);
}

std::optional<ParticleEffect> effect_in(Call call) {
  const bool exists = call.whole(0) > 0 && call.whole(0) < std::ssize(kParticleEffectNames);
  return exists ? std::optional(static_cast<ParticleEffect>(call.whole(0))) : std::nullopt;
}

void spray_plain(Module& module, Call call) {
  module.report.add(deed::Particles{ParticleEffect::kPlain, tamed(call.vector(0)), tamed(call.vector(1)),
                                    tamed(call.number(3)), static_cast<std::uint8_t>(call.whole(2))});
}

void spray_effect(Module& module, Call call) {
  if (const auto effect = effect_in(call))
    module.report.add(
        deed::Particles{*effect, tamed(call.vector(1)), tamed(call.vector(2)), tamed(call.number(3))});
}

// An entity's trail goes on evenly from one call to the next.
void lay_trail(Module& module, Call call) {
  const auto effect = effect_in(call);
  if (!effect) return;
  const Vec3 from = tamed(call.vector(2)), to = tamed(call.vector(3));
  float& laid = module.entities.trail(call.entity(1));
  module.report.add(deed::Particles{*effect, from, to, laid, 0, true});
  if (call.entity(1) != 0) laid = tamed(laid + length(to - from));
}

void set_listener(Module& module, Call call) {
  module.report.outcome.listener = {tamed(call.vector(0)), tamed(call.vector(2))};
}

constexpr Builtin kEffectBuiltins[] = {
    {8, "sound", "-:efsff", start_sound},
    {19, "precache_sound", "s:s", precache_sound},
    {35, "lightstyle", "-:fs", set_light_style},
    {48, "particle", "-:vvff", spray_plain},
    {74, "ambientsound", "-:vsff", start_loop},
    {76, "precache_sound2", "s:s", precache_sound},
    {335, "particleeffectnum", "f:s", effect_number},
    {336, "trailparticles", "-:fevv", lay_trail},
    {337, "pointparticles", "-:fvvf", spray_effect},
    {351, "setlistener", "-:vvvv", set_listener},
};

}  // namespace

Builtins effect_builtins() { return kEffectBuiltins; }

}  // namespace bulkhead::csqc
