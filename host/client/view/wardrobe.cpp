#include "host/client/view/wardrobe.h"

#include <utility>

namespace bulkhead::view {
namespace {

constexpr int kWorldModel = 1;

// In the order of EffectModel.
constexpr const char* kEffectFiles[] = {
    "models/objects/explode/tris.md2",    "models/objects/smoke/tris.md2",
    "models/objects/flash/tris.md2",      "models/objects/r_explode/tris.md2",
    "models/objects/r_explode2/tris.md2", "sprites/s_bfg2.sp2",
    "models/items/armor/effect/tris.md2", "models/monsters/parasite/segment/tris.md2",
    "models/ctf/segment/tris.md2",        "models/proj/lightning/tris.md2",
    "models/proj/beam/tris.md2",
};
static_assert(std::size(kEffectFiles) == static_cast<std::size_t>(EffectModel::kCount));

}  // namespace

ModelId Wardrobe::model(std::uint8_t index) {
  std::optional<ModelId>& known = models_[index];
  if (!known) {
    const std::string_view name = strings_[kCsModels + index];
    const bool is_drawn = index > kWorldModel && !name.empty() && !name.starts_with('#');
    known = is_drawn ? renderer_.model(name) : ModelId::kNone;
  }
  return *known;
}

ModelId Wardrobe::model(EffectModel effect) {
  std::optional<ModelId>& known = effects_[static_cast<std::size_t>(effect)];
  if (!known) {
    const char* const file = kEffectFiles[static_cast<std::size_t>(effect)];
    known = assets_.has(file) ? renderer_.model(file) : ModelId::kNone;
    if (known == ModelId::kNone)
      assets_.warn(std::string(file) + " was not found; particles stand in for it");
  }
  return *known;
}

Outfit Wardrobe::outfit(std::uint8_t slot, bool disguised) {
  Player& wearer = player(slot);
  if (!disguised) return wearer.outfit;
  if (!wearer.disguise) {
    const PlayerSkin disguise{.model = wearer.worn.model, .skin = "disguise"};
    wearer.disguise = has_skin(disguise) ? renderer_.skin(disguise.skin_file()) : wearer.outfit.skin;
  }
  return {wearer.outfit.model, *wearer.disguise};
}

ModelId Wardrobe::weapon(std::uint8_t slot, std::uint32_t number) {
  if (!settings_.visible_weapons.is_on() || number >= weapon_names().size()) number = 0;
  Player& holder = player(slot);
  if (!holder.weapons[number]) holder.weapons[number] = find_weapon(holder.worn, number);
  return *holder.weapons[number];
}

void Wardrobe::preload_player(std::uint8_t slot) {
  for (std::size_t number = 0; number < weapon_names().size(); number++) weapon(slot, number);
}

void Wardrobe::preload_effects() {
  for (std::size_t effect = 0; effect < effects_.size(); effect++) {
    if (assets_.has(kEffectFiles[effect])) model(static_cast<EffectModel>(effect));
  }
}

void Wardrobe::configstring_changed(int index) {
  if (index >= kCsPlayerSkins && index < kCsPlayerSkins + kMaxClients)
    players_[index - kCsPlayerSkins].reset();
  if (index < kCsModels || index >= kCsModels + kMaxAssets) return;

  models_[index - kCsModels].reset();
  const std::vector<std::string> before = std::exchange(weapon_names_, {});
  if (weapon_names() == before) return;
  for (std::optional<Player>& holder : players_) {
    if (holder) holder->weapons = {};
  }
}

Wardrobe::Player& Wardrobe::player(std::uint8_t slot) {
  std::optional<Player>& known = players_[slot];
  const bool plain = settings_.no_skins.is_on();
  if (!known || known->plain != plain)
    known = dress(parse_player_skin(strings_[kCsPlayerSkins + slot]), plain);
  return *known;
}

Wardrobe::Player Wardrobe::dress(const PlayerSkin& chosen, bool plain) {
  const auto wearing = [&](const PlayerSkin& worn, bool skinned) {
    const Outfit outfit{renderer_.model(worn.model_file()),
                        skinned ? renderer_.skin(worn.skin_file()) : ImageId::kNone};
    return Player{.plain = plain, .worn = worn, .outfit = outfit};
  };

  // A team's skin matters more than the model that wears it.
  const PlayerSkin standard;
  for (const PlayerSkin& worn :
       {plain ? standard : chosen, PlayerSkin{.skin = chosen.skin}, standard, chosen}) {
    if (assets_.has(worn.model_file()) && has_skin(worn)) return wearing(worn, true);
  }
  return wearing(assets_.has(chosen.model_file()) ? chosen : standard, false);
}

bool Wardrobe::has_skin(const PlayerSkin& skin) const {
  return std::ranges::any_of(std::array{".pcx", ".png", ".tga", ".jpg"},
                             [&](const char* ending) { return assets_.has(skin.file(skin.skin + ending)); });
}

ModelId Wardrobe::find_weapon(const PlayerSkin& worn, std::size_t number) {
  const std::vector<std::string>& names = weapon_names();
  const PlayerSkin standard;
  for (const std::string& file : {worn.file(names[number]), worn.file(names[0]), standard.file(names[number]),
                                  standard.file(names[0])}) {
    if (assets_.has(file)) return renderer_.model(file);
  }
  return ModelId::kNone;
}

const std::vector<std::string>& Wardrobe::weapon_names() {
  if (!weapon_names_.empty()) return weapon_names_;
  weapon_names_.emplace_back("weapon.md2");
  for (int index = 1; index < kMaxAssets && weapon_names_.size() < kMaxWeapons; index++) {
    const std::string_view name = strings_[kCsModels + index];
    if (name.starts_with('#')) weapon_names_.emplace_back(name.substr(1));
  }
  return weapon_names_;
}

}  // namespace bulkhead::view
