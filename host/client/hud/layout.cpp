#include "host/client/hud/layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/client/hud/layout_words.h"
#include "host/client/hud/stats.h"
#include "host/client/session/level_state.h"
#include "shared/protocol/player_skin.h"

namespace bulkhead {
namespace {

constexpr Size kVirtualScreen{320, 240};
constexpr int kDigitWidth = 16, kMaxDigits = 5, kGaugeDigits = 3;
constexpr int kLowHealth = 25, kLowAmmo = 5;
constexpr int kIconWidth = 32;

}  // namespace

// One pass over one layout.
class Layouts::Run {
 public:
  Run(const Painter& painter, const LevelState& level, PictureCatalogue& pictures, std::string_view layout)
      : painter_(painter),
        level_(level),
        pictures_(pictures),
        words_(layout.substr(0, kMaxBytes)),
        most_pictures_(std::min(pictures.size() + kMaxNewPictures, kMaxPictures)) {}

  void draw() {
    while (!words_.at_end()) obey(words_.next());
  }

 private:
  void obey(std::string_view word);

  // The commands. Each reads all of its arguments, good or bad, so that the next word is a command again.
  void stat_picture();
  void number();
  void health();
  void ammo();
  void armour();
  void stat_string();
  void centred_string(Ink ink);
  void client();
  void ctf();
  void condition();

  int virtual_x() { return (painter_.width() - kVirtualScreen.width) / 2 + words_.next_number(); }
  int virtual_y() { return (painter_.height() - kVirtualScreen.height) / 2 + words_.next_number(); }
  std::optional<int> next_stat();
  int stat(int index) const { return level_.frame.player.stats[index]; }
  std::optional<PlayerSkin> player_in(int slot) const;
  // A warning changes colour every 0.4 seconds.
  bool blinks() const { return (level_.frame.number / level_.timing.divisor & 4) != 0; }

  bool affords(std::string_view name) const;
  bool picture_if_present(std::string_view name);
  void picture(std::string_view name);
  void text(Spot at, std::string_view line, Ink ink = Ink::kAsWritten);
  void digits(int value, int width, bool alarmed);
  void gauge(int value, bool alarmed, int flash_bit);

  const Painter& painter_;
  const LevelState& level_;
  PictureCatalogue& pictures_;
  LayoutWords words_;
  std::size_t most_pictures_;
  std::size_t letters_left_ = kMaxLetters;
  Spot pen_;
};

void Layouts::Run::obey(std::string_view word) {
  struct Command {
    std::string_view name;
    void (*obey)(Run& run);
  };
  static constexpr Command kCommands[] = {
      {"xl", [](Run& run) { run.pen_.x = run.words_.next_number(); }},
      {"xr", [](Run& run) { run.pen_.x = run.painter_.width() + run.words_.next_number(); }},
      {"xv", [](Run& run) { run.pen_.x = run.virtual_x(); }},
      {"yt", [](Run& run) { run.pen_.y = run.words_.next_number(); }},
      {"yb", [](Run& run) { run.pen_.y = run.painter_.height() + run.words_.next_number(); }},
      {"yv", [](Run& run) { run.pen_.y = run.virtual_y(); }},
      {"pic", [](Run& run) { run.stat_picture(); }},
      {"picn", [](Run& run) { run.picture(run.words_.next()); }},
      {"num", [](Run& run) { run.number(); }},
      {"hnum", [](Run& run) { run.health(); }},
      {"anum", [](Run& run) { run.ammo(); }},
      {"rnum", [](Run& run) { run.armour(); }},
      {"string", [](Run& run) { run.text(run.pen_, run.words_.next()); }},
      {"string2", [](Run& run) { run.text(run.pen_, run.words_.next(), Ink::kSwapped); }},
      {"cstring", [](Run& run) { run.centred_string(Ink::kAsWritten); }},
      {"cstring2", [](Run& run) { run.centred_string(Ink::kSwapped); }},
      {"stat_string", [](Run& run) { run.stat_string(); }},
      {"client", [](Run& run) { run.client(); }},
      {"ctf", [](Run& run) { run.ctf(); }},
      {"if", [](Run& run) { run.condition(); }},
  };
  const auto* command = std::ranges::find(kCommands, word, &Command::name);
  if (command != std::end(kCommands)) command->obey(*this);
}

void Layouts::Run::stat_picture() {
  const int index = next_stat().value_or(-1);
  if (index >= 0 && index < kMaxAssets) picture(level_.configstrings[kCsImages + index]);
}

void Layouts::Run::number() {
  const int width = words_.next_number();
  if (const std::optional<int> value = next_stat()) digits(*value, width, false);
}

void Layouts::Run::health() {
  const int value = stat(kStatHealth);
  gauge(value, value <= 0 || (value <= kLowHealth && blinks()), kFlashesHealth);
}

void Layouts::Run::ammo() {
  const int value = stat(kStatAmmo);
  if (value >= 0) gauge(value, value <= kLowAmmo && blinks(), kFlashesAmmo);
}

void Layouts::Run::armour() {
  const int value = stat(kStatArmour);
  if (value > 0) gauge(value, false, kFlashesArmour);
}

void Layouts::Run::stat_string() {
  const int index = next_stat().value_or(-1);
  if (Configstrings::valid(index)) text(pen_, level_.configstrings[index]);
}

void Layouts::Run::centred_string(Ink ink) {
  std::string_view rest = words_.next();
  for (int y = pen_.y; !rest.empty(); y += kGlyph) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    text({pen_.x + (kVirtualScreen.width - Painter::width_of(line)) / 2, y}, line, ink);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
}

void Layouts::Run::client() {
  pen_ = {virtual_x(), virtual_y()};
  const std::optional<PlayerSkin> player = player_in(words_.next_number());
  const int score = words_.next_number(), ping = words_.next_number(), minutes = words_.next_number();
  if (!player) return;

  const int left = pen_.x + kIconWidth;
  constexpr std::string_view kScore = "Score: ";
  text({left, pen_.y}, player->name, Ink::kSwapped);
  text({left, pen_.y + kGlyph}, kScore);
  text({left + Painter::width_of(kScore), pen_.y + kGlyph}, std::to_string(score), Ink::kSwapped);
  text({left, pen_.y + 2 * kGlyph}, fmt::format("Ping:  {}", ping));
  text({left, pen_.y + 3 * kGlyph}, fmt::format("Time:  {}", minutes));
  if (!picture_if_present('/' + player->icon_file())) picture_if_present('/' + PlayerSkin{}.icon_file());
}

void Layouts::Run::ctf() {
  pen_ = {virtual_x(), virtual_y()};
  const int slot = words_.next_number(), score = words_.next_number(), ping = words_.next_number();
  if (const std::optional<PlayerSkin> player = player_in(slot)) {
    text(pen_, fmt::format("{:3} {:3} ", score, std::min(ping, 999)) + player->name.substr(0, 12),
         slot == level_.slot ? Ink::kSwapped : Ink::kAsWritten);
  }
}

void Layouts::Run::condition() {
  if (next_stat().value_or(0) != 0) return;
  while (!words_.at_end() && words_.next() != "endif") {
  }
}

std::optional<int> Layouts::Run::next_stat() {
  const int index = words_.next_number();
  if (index < 0 || index >= kMaxStats) return std::nullopt;
  return stat(index);
}

std::optional<PlayerSkin> Layouts::Run::player_in(int slot) const {
  if (slot < 0 || slot >= kMaxClients) return std::nullopt;
  return parse_player_skin(level_.configstrings[kCsPlayerSkins + slot]);
}

bool Layouts::Run::affords(std::string_view name) const {
  if (name.empty() || name.size() > kMaxPictureName) return false;
  return pictures_.was_asked_for(name) || pictures_.size() < most_pictures_;
}

// For one that is the client's own idea, and is better left out than shown as a placeholder.
bool Layouts::Run::picture_if_present(std::string_view name) {
  if (!affords(name) || !pictures_.has(name)) return false;
  painter_.picture(pen_, name);
  return true;
}

// One that is missing is left to the renderer, which warns of it.
void Layouts::Run::picture(std::string_view name) {
  if (affords(name) && !picture_if_present(name)) painter_.picture(pen_, name);
}

void Layouts::Run::text(Spot at, std::string_view line, Ink ink) {
  line = line.substr(0, letters_left_);
  letters_left_ -= line.size();
  painter_.text(at, line, {.ink = ink});
}

// Set to the right of `width` places. A number that is too long loses its last digits.
void Layouts::Run::digits(int value, int width, bool alarmed) {
  width = std::clamp(width, 0, kMaxDigits);
  const std::string figures = std::to_string(value).substr(0, width);
  int x = pen_.x + 2 + kDigitWidth * (width - static_cast<int>(figures.size()));
  for (const char figure : figures) {
    std::string name = alarmed ? "anum_" : "num_";
    name += figure == '-' ? "minus" : std::string_view(&figure, 1);
    painter_.picture({x, pen_.y}, name);
    x += kDigitWidth;
  }
}

void Layouts::Run::gauge(int value, bool alarmed, int flash_bit) {
  if ((stat(kStatFlashes) & flash_bit) != 0) picture_if_present("field_3");
  digits(value, kGaugeDigits, alarmed);
}

void Layouts::draw(const Painter& painter, const LevelState& level, std::string_view layout) {
  Run(painter, level, pictures_, layout).draw();
}

}  // namespace bulkhead
