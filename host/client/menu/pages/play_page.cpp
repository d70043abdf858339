#include <algorithm>

#include "host/client/files/game_files.h"
#include "host/client/menu/pages/dialogs.h"
#include "shared/base/text.h"

namespace bulkhead::menu {
namespace {

enum Mode : std::size_t { kDeathmatch, kCoop, kSinglePlayer };

// A number of the server's that a slider sets.
struct Rule {
  std::string_view cvar;
  Caption caption;
  Range range;
  double value;
};

std::size_t index_of(const std::vector<std::string>& names, std::string_view name) {
  const auto found = std::ranges::find_if(names, [&](auto& each) { return equal_ignoring_case(each, name); });
  return found == names.end() ? 0 : found - names.begin();
}

class PlayPage final : public Page {
 public:
  explicit PlayPage(Desk& desk) : desk_(desk), games_(desk.context.files.playable_games()) {
    std::erase_if(games_, std::not_fn(can_be_argument));
    // Until a game's autoexec.cfg or a match has set the rules, there are only the engine's defaults to
    // offer.
    const bool has_played = !server_cvar("mapname").empty();
    const std::string game = server_cvar("game");
    if (has_played || !game.empty()) game_ = index_of(games_, game.empty() ? kBaseGame : game);
    list_maps();
    if (has_played || !game.empty()) adopt_rules();
    listen_ = server_number("sv_listen").value_or(0) != 0;
  }

  std::string_view title() const override { return "PLAY"; }

  void show(Form& form) override {
    const Painter& paint = form.paint();
    paint.panel(kPageArea);
    form.list(inset(kPageArea, 12, 12), [&] {
      if (large_entry(form, {"START", "Start the game with these settings."})) start();
      form.gap(8);
      show_settings(form);
    });
    paint.text({kPageArea.x + 12 + kPadding, kPageArea.y + kPageArea.height - 40, 820, 30},
               "The mod runs confined: in a sandbox, away from your files and the network.",
               {TextSize::kSmall, kDimInk});
  }

 private:
  std::string server_cvar(std::string_view name) const { return desk_.context.server_cvar(name); }
  std::optional<int> server_number(std::string_view name) const {
    return parse_number<int>(server_cvar(name));
  }

  // The bundled game is listed first. It has bots, and deathmatch alone.
  bool is_bundled() const { return game_ == 0; }
  std::size_t mode() const { return is_bundled() ? kDeathmatch : mode_; }

  void list_maps() {
    if (!games_.empty()) maps_ = desk_.context.files.list(games_[game_], "maps", ".bsp");
    std::erase_if(maps_, std::not_fn(can_be_argument));
    map_ = index_of(maps_, server_cvar("mapname"));
  }

  void adopt_rules() {
    if (server_number("deathmatch") == 0) mode_ = server_number("coop") == 0 ? kSinglePlayer : kCoop;
    skill_ = std::clamp(server_number("skill").value_or(1), 0, 3);
    for (Rule* rule : {&bots_, &bot_skill_, &frag_limit_, &time_limit_, &players_}) {
      const std::optional<int> value = server_number(rule->cvar);
      if (value && *value >= rule->range.low && *value <= rule->range.high) rule->value = *value;
    }
  }

  std::vector<Rule*> rules_in_use() {
    if (is_bundled()) return {&bots_, &bot_skill_, &frag_limit_, &time_limit_, &players_};
    if (mode() == kDeathmatch) return {&frag_limit_, &time_limit_, &players_};
    if (mode() == kCoop) return {&players_};
    return {};
  }

  void show_settings(Form& form) {
    const std::string modes[] = {"Deathmatch", "Cooperative", "Single player"};
    const std::string skills[] = {"Easy", "Medium", "Hard", "Nightmare"};
    if (choice(form, {"Game", "The mods that have a game library."}, games_, game_, "None found"))
      list_maps();
    choice(form, {"Map", "The level to start on."}, maps_, map_, "None found");
    if (!is_bundled()) choice(form, {"Mode", "Against each other, or against the monsters."}, modes, mode_);
    if (mode() != kDeathmatch) choice(form, {"Skill", "How hard the monsters are."}, skills, skill_);
    for (Rule* rule : rules_in_use()) slider(form, rule->caption, rule->range, rule->value);
    if (mode() != kSinglePlayer) {
      toggle(form, {"Let others join", "Opens a port, so that other computers can connect to this game."},
             listen_);
    }
  }

  void start() {
    if (maps_.empty()) {
      desk_.wishes.dialog =
          make_message("Nothing to play",
                       games_.empty() ? "No game was found. Put a mod's folder in the base directory."
                                      : "This game has no maps. Put its data in its folder, or in baseq2.");
      return;
    }
    if (is_bundled()) players_.value = std::max(players_.value, bots_.value + 1);

    std::string commands;
    const auto set = [&](std::string_view cvar, const auto& value) {
      commands += fmt::format("set {} {}\n", cvar, value);
    };
    set("game", as_argument(games_[game_]));
    set("deathmatch", int{mode() == kDeathmatch});
    set("coop", int{mode() == kCoop});
    set("skill", skill_);
    for (const Rule* rule : rules_in_use()) set(rule->cvar, static_cast<int>(rule->value));
    if (mode() == kSinglePlayer) set("maxclients", 1);
    set("sv_listen", int{listen_ && mode() != kSinglePlayer});
    desk_.launch(commands + fmt::format("map {}\n", as_argument(maps_[map_])));
  }

  Desk& desk_;
  std::vector<std::string> games_, maps_;
  std::size_t game_ = 0, map_ = 0, mode_ = kDeathmatch, skill_ = 1;
  bool listen_ = false;
  Rule bots_{"bots",
             {"Bots fill up to", "Bots join until there are this many players, you included."},
             {0, 15, 1, "None"},
             4};
  Rule bot_skill_{"bot_skill", {"Bot skill", "Their aim, turning and reactions."}, {1, 5, 1}, 2};
  Rule frag_limit_{"fraglimit", {"Frag limit", "The score that ends a level."}, {0, 100, 5, "None"}, 20};
  Rule time_limit_{"timelimit", {"Time limit", "The minutes that end a level."}, {0, 60, 5, "None"}, 10};
  Rule players_{"maxclients", {"Most players", "How many the game has room for."}, {2, 32, 1}, 16};
};

}  // namespace

std::unique_ptr<Page> make_play_page(Desk& desk) { return std::make_unique<PlayPage>(desk); }

}  // namespace bulkhead::menu
