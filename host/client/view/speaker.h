// Finds and starts a level's sounds: those that a server names, and those that go with effects.
#pragma once

#include <array>
#include <map>
#include <string>

#include "host/client/sound/audio.h"
#include "host/client/view/random.h"
#include "shared/media/asset_source.h"
#include "shared/protocol/configstrings.h"
#include "shared/protocol/server_messages.h"

namespace bulkhead::view {

inline constexpr int kAnyChannel = 0, kWeaponChannel = 1, kBodyChannel = 4;
inline constexpr float kHeardEverywhere = 0, kHeardNormally = 1, kHeardNearby = 2, kHeardCloseBy = 3;

// An effect's sound.
struct Noise {
  std::string_view name{};      // Empty for silence. After a "*" it is in the voice of the player's model.
  std::string_view variants{};  // One of these letters takes the place of the "?" in the name.
  int channel = kAnyChannel;
  float attenuation = kHeardNormally;
  float delay = 0;
  float chance = 1;
};

class Speaker {
 public:
  Speaker(const Configstrings& strings, Audio& audio, const AssetSource& assets, std::uint64_t seed)
      : strings_(strings), audio_(audio), assets_(assets), random_(seed) {}

  // The level's sound at `index`, as `entity` makes it.
  SoundId sound(std::uint8_t index, int entity);

  void play(const SoundStart& start);
  void play_at(const Noise& noise, const Vec3& origin);
  void play_from(const Noise& noise, int entity, float volume = 1);

  void preload(std::uint8_t index);
  void preload(const Noise& noise);  // If the game has it.
  void configstring_changed(int index);

 private:
  static constexpr std::size_t kMaxVoices = 1024;

  SoundId find(std::string_view name, int entity);
  void play(const Noise& noise, SoundPlay how);

  const Configstrings& strings_;
  Audio& audio_;
  const AssetSource& assets_;
  Random random_;

  std::array<std::optional<SoundId>, kMaxAssets> sounds_{};
  std::map<std::string, SoundId> voices_;  // By the file that a model would have, whether it has or not.
};

}  // namespace bulkhead::view
