// The models and skins of a level. Each is registered when it is first asked for.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "host/client/view/view_settings.h"
#include "renderer/api/renderer.h"
#include "shared/abi/state.h"
#include "shared/media/asset_source.h"
#include "shared/protocol/configstrings.h"
#include "shared/protocol/player_skin.h"

namespace bulkhead::view {

// What a client shows without being told its name. Many games have few of these, or none.
enum class EffectModel {
  kBoltHit,
  kSmoke,
  kFlash,
  kFireball,
  kBigFireball,
  kBfgBlast,
  kPowerScreen,
  kTongue,
  kCable,
  kLightning,
  kHeatBeam,
  kCount,
};

struct Outfit {
  ModelId model = ModelId::kNone;
  ImageId skin = ImageId::kNone;
};

class Wardrobe {
 public:
  Wardrobe(const Configstrings& strings, Renderer& renderer, const AssetSource& assets,
           const ViewSettings& settings)
      : strings_(strings), renderer_(renderer), assets_(assets), settings_(settings) {}

  // None for an index that names nothing, the world or a player's weapon.
  ModelId model(std::uint8_t index);
  // None, and a warning, if the game lacks it.
  ModelId model(EffectModel effect);
  // The player's choice, or the nearest that the game has.
  Outfit outfit(std::uint8_t slot, bool disguised);
  // Weapon 0 is the plain one, and the rest are the level's "#" models in order. None if the game has none.
  ModelId weapon(std::uint8_t slot, std::uint32_t number);

  void preload_player(std::uint8_t slot);
  void preload_effects();  // Those that the game has.
  void configstring_changed(int index);

 private:
  static constexpr std::size_t kMaxWeapons = 32;

  struct Player {
    bool plain = false;  // Chosen under cl_noskins.
    PlayerSkin worn{};
    Outfit outfit{};
    std::optional<ImageId> disguise{};
    std::array<std::optional<ModelId>, kMaxWeapons> weapons{};
  };

  Player& player(std::uint8_t slot);
  Player dress(const PlayerSkin& chosen, bool plain);
  bool has_skin(const PlayerSkin& skin) const;
  ModelId find_weapon(const PlayerSkin& worn, std::size_t number);
  const std::vector<std::string>& weapon_names();

  const Configstrings& strings_;
  Renderer& renderer_;
  const AssetSource& assets_;
  const ViewSettings& settings_;

  std::array<std::optional<ModelId>, kMaxAssets> models_{};
  std::array<std::optional<ModelId>, static_cast<std::size_t>(EffectModel::kCount)> effects_{};
  std::array<std::optional<Player>, kMaxClients> players_{};
  std::vector<std::string> weapon_names_;  // Empty until needed.
};

}  // namespace bulkhead::view
