#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "host/client/files/game_files.h"
#include "host/client/menu/pages/dialogs.h"
#include "shared/abi/appearance.h"
#include "shared/base/text.h"
#include "shared/protocol/info_string.h"

namespace bulkhead::menu {
namespace {

constexpr std::size_t kLongestName = 15;  // Mods keep 16 bytes.
constexpr Rect kRowsArea{52, 136, 520, 462}, kPreviewArea{584, 136, 324, 462};
constexpr float kPreviewDistance = 165, kPreviewFov = 22, kPreviewFovY = 31, kDegreesASecond = 45;

// The models whose obituaries mods have words for.
constexpr std::pair<std::string_view, std::string_view> kGenders[] = {
    {"male", "male"}, {"cyborg", "male"}, {"female", "female"}, {"crackhor", "female"}};

std::string_view gender_of(std::string_view model) {
  for (const auto& [name, gender] : kGenders) {
    if (equal_ignoring_case(name, model)) return gender;
  }
  return "none";
}

using Wardrobe = std::map<std::string, std::vector<std::string>>;  // The skins of each model.

// A skin is an image beside a player's model that has an icon, NAME_i; the others there are for weapons.
void add_players(Wardrobe& wardrobe, const GameFiles& files, std::string_view game) {
  std::set<std::string> images;
  for (const std::string_view ending : {".pcx", ".tga", ".png", ".jpg"}) {
    for (const std::string& name : files.list(game, "players", ending)) images.insert(to_lower(name));
  }
  for (const std::string& mesh : files.list(game, "players", ".md2")) {
    const std::string model = to_lower(mesh.substr(0, mesh.find('/'))), folder = model + "/";
    if (to_lower(mesh) != folder + "tris" || wardrobe.contains(model)) continue;
    for (auto image = images.lower_bound(folder); image != images.end() && image->starts_with(folder);
         ++image) {
      if (images.contains(*image + "_i") && image->size() < kMaxInfoField &&
          std::ranges::all_of(*image, is_typable)) {
        wardrobe[model].push_back(image->substr(folder.size()));
      }
    }
  }
}

class PlayerPage final : public Page {
 public:
  explicit PlayerPage(Desk& desk) : desk_(desk), name_(desk.value_of("name")) {
    const GameFiles& files = desk.context.files;
    add_players(wardrobe_, files, files.folders().game);
    // The bundled game lends its files to every other.
    if (const auto games = files.playable_games(); !games.empty())
      add_players(wardrobe_, files, games.front());
    for (const auto& [model, skins] : wardrobe_) models_.push_back(model);
  }
  ~PlayerPage() override { keep_name(); }

  std::string_view title() const override { return "PLAYER"; }

  void show(Form& form) override {
    form.paint().panel(kPageArea);
    form.paint().fill(kPreviewArea, with_alpha(kSteel, 150));
    preview_ = form.paint().to_pixels(kPreviewArea);
    seconds_ = form.seconds();
    form.list(kRowsArea, [&] {
      show_name(form);
      show_looks(form);
      show_choice(form, "hand", {"Hand", "Where you hold your weapon."}, {"0", "1", "2"},
                  {"Right", "Left", "Centre"});
      show_choice(form, "gender", {"Gender", "How obituaries speak of you. It follows the model."},
                  {"male", "female", "none"}, {"Male", "Female", "Neither"});
      show_choice(form, "rate", {"Connection", "The most that a server is to send you."},
                  {"5000", "10000", "25000", "100000"}, {"5 kB/s", "10 kB/s", "25 kB/s", "100 kB/s"});
    });
  }

  std::optional<Scene> scene(Renderer& renderer) const override {
    if (models_.empty()) return std::nullopt;
    const auto [model, skin] = looks();
    const std::string folder = "players/" + models_[model];
    Scene scene;
    scene.viewport = preview_;
    scene.fov_x = kPreviewFov;
    scene.fov_y = kPreviewFovY;
    scene.time = seconds_;
    scene.flags = kViewNoWorld;

    SceneEntity part{.origin = {kPreviewDistance, 0, -3},
                     .angles = {0, static_cast<float>(std::fmod(seconds_ * kDegreesASecond, 360)), 0},
                     .flags = kRenderFullBright};
    if (desk_.context.files.has(folder + "/weapon.md2")) {
      part.model = renderer.model(folder + "/weapon.md2");
      scene.entities.push_back(part);
    }
    part.model = renderer.model(folder + "/tris.md2");
    part.skin = renderer.skin(fmt::format("{}/{}.pcx", folder, skins_of(model)[skin]));
    scene.entities.push_back(part);
    return scene;
  }

 private:
  const std::vector<std::string>& skins_of(std::size_t model) const { return wardrobe_.at(models_[model]); }

  // The model and skin that the cvar names, or the first where they are not installed.
  std::pair<std::size_t, std::size_t> looks() const {
    const std::string value = to_lower(desk_.value_of("skin"));
    const std::size_t slash = value.find('/');
    const auto index_in = [](const std::vector<std::string>& names, const std::string& name) {
      return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()) % names.size();
    };
    const std::size_t model = index_in(models_, value.substr(0, slash));
    return {model, index_in(skins_of(model), value.substr(slash + 1))};
  }

  void show_name(Form& form) {
    if (form.focus().row != form.next_row()) keep_name();
    const FieldEvent event = text_field(form, {"Name", "What other players call you."}, name_, kLongestName);
    if (event == FieldEvent::kEdited) name_edited_ = true;
    if (event == FieldEvent::kEntered) keep_name();
    if (event != FieldEvent::kWantsKeyboard) return;
    desk_.wishes.dialog = make_keyboard("Name", name_, kLongestName, [this](std::string typed) {
      name_ = std::move(typed);
      name_edited_ = true;
      keep_name();
    });
  }

  // Not after each letter, since a server announces every change of name.
  void keep_name() {
    if (std::exchange(name_edited_, false) && !trim(name_).empty()) desk_.set("name", trim(name_));
    name_ = desk_.value_of("name");
  }

  void show_looks(Form& form) {
    if (models_.empty()) return;
    auto [model, skin] = looks();
    const bool new_model = choice(form, {"Model", "The body that other players see."}, models_, model);
    if (new_model) {
      skin = 0;
      desk_.set("gender", gender_of(models_[model]));
    }
    if (choice(form, {"Skin", "Its colours."}, skins_of(model), skin) || new_model) {
      desk_.set("skin", models_[model] + "/" + skins_of(model)[skin]);
    }
  }

  void show_choice(Form& form, std::string_view cvar, const Caption& caption,
                   const std::vector<std::string_view>& values, const std::vector<std::string>& names) {
    const std::string value = desk_.value_of(cvar);
    std::size_t index = std::ranges::find(values, value) - values.begin();
    if (choice(form, caption, names, index, value)) desk_.set(cvar, values[index]);
  }

  Desk& desk_;
  std::string name_;
  bool name_edited_ = false;
  Wardrobe wardrobe_;
  std::vector<std::string> models_;
  Rect preview_;  // In pixels.
  double seconds_ = 0;
};

}  // namespace

std::unique_ptr<Page> make_player_page(Desk& desk) { return std::make_unique<PlayerPage>(desk); }

}  // namespace bulkhead::menu
