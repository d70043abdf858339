#include "host/client/view/speaker.h"

#include "shared/protocol/player_skin.h"

namespace bulkhead::view {
namespace {

std::string variant_of(const Noise& noise, std::size_t which) {
  std::string name(noise.name);
  if (!noise.variants.empty()) name.at(name.find('?')) = noise.variants[which];
  return name;
}

}  // namespace

SoundId Speaker::sound(std::uint8_t index, int entity) {
  const std::string_view name = strings_[kCsSounds + index];
  if (name.starts_with('*')) return find(name, entity);
  if (!sounds_[index]) sounds_[index] = find(name, entity);
  return *sounds_[index];
}

SoundId Speaker::find(std::string_view name, int entity) {
  if (name.empty()) return SoundId::kNone;
  if (!name.starts_with('*')) return audio_.sound(name);

  const std::string leaf(name.substr(1));
  const bool is_player = entity >= 1 && entity <= kMaxClients;
  const PlayerSkin player = parse_player_skin(is_player ? strings_[kCsPlayerSkins + entity - 1] : "");
  const std::string own = player.file(leaf);
  if (const auto known = voices_.find(own); known != voices_.end()) return known->second;

  const std::string by_model = "player/" + player.model + "/" + leaf;
  const std::string standard = PlayerSkin().file(leaf);
  const std::string found = assets_.has(own)                   ? "#" + own
                            : assets_.has("sound/" + by_model) ? by_model
                            : assets_.has(standard)            ? "#" + standard
                                                               : "player/male/" + leaf;
  if (voices_.size() == kMaxVoices) voices_.clear();
  return voices_[own] = audio_.sound(found);
}

void Speaker::play(const SoundStart& start) {
  const SoundPlay how{.sound = sound(start.index, number(start.entity)),
                      .entity = number(start.entity),
                      .channel = start.channel,
                      .origin = start.positioned ? std::optional(from_eighths(start.origin)) : std::nullopt,
                      .volume = static_cast<float>(start.volume) / SoundStart::kFullVolume,
                      .attenuation = static_cast<float>(start.attenuation) / SoundStart::kNormalAttenuation,
                      .delay = start.delay_ms / 1000.F};
  if (how.sound != SoundId::kNone) audio_.play(how);
}

void Speaker::play_at(const Noise& noise, const Vec3& origin) { play(noise, {.origin = origin}); }

void Speaker::play_from(const Noise& noise, int entity, float volume) {
  play(noise, {.entity = entity, .volume = volume});
}

void Speaker::play(const Noise& noise, SoundPlay how) {
  if (random_.up_to(1) >= noise.chance) return;
  how.sound = find(variant_of(noise, random_.below(noise.variants.size())), how.entity);
  how.channel = noise.channel;
  how.attenuation = noise.attenuation;
  how.delay = noise.delay;
  if (how.sound != SoundId::kNone) audio_.play(how);
}

void Speaker::preload(std::uint8_t index) {
  if (!strings_[kCsSounds + index].starts_with('*')) sound(index, 0);
}

void Speaker::preload(const Noise& noise) {
  if (noise.name.empty() || noise.name.starts_with('*')) return;
  for (std::size_t which = 0; which < std::max<std::size_t>(noise.variants.size(), 1); which++) {
    if (const std::string name = variant_of(noise, which); assets_.has("sound/" + name)) audio_.sound(name);
  }
}

void Speaker::configstring_changed(int index) {
  if (index >= kCsSounds && index < kCsSounds + kMaxAssets) sounds_[index - kCsSounds].reset();
}

}  // namespace bulkhead::view
