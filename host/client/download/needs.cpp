#include "host/client/download/needs.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "host/core/files/disk.h"
#include "shared/base/text.h"
#include "shared/formats/bsp_file.h"
#include "shared/media/model_names.h"
#include "shared/protocol/player_skin.h"

namespace bulkhead {
namespace {

using Kind = Need::Kind;

constexpr int kMapIndex = kCsModels + 1;
constexpr std::size_t kMaxWeapons = 20;  // As in id's client.
constexpr std::size_t kMaxNamedInFile = 8192;
constexpr std::string_view kSkySides[] = {"rt", "bk", "lf", "ft", "up", "dn"};

// A table of assets ends at its first empty slot.
std::vector<std::string_view> names_from(const Configstrings& level, int table, int first = 1) {
  std::vector<std::string_view> names;
  for (int i = first; i < kMaxAssets && !level[table + i].empty(); ++i) names.push_back(level[table + i]);
  return names;
}

void add_assets(const Configstrings& level, std::vector<Need>& needs) {
  // A "*" marks a part of the map or a player's own sound, and a "#" a visible weapon or a full name.
  for (const std::string_view model : names_from(level, kCsModels, 2)) {
    if (model.front() != '*' && model.front() != '#') needs.push_back({std::string(model), Kind::kModel});
  }
  for (const std::string_view sound : names_from(level, kCsSounds)) {
    if (sound.front() == '*') continue;
    needs.push_back({sound.front() == '#' ? std::string(sound.substr(1)) : fmt::format("sound/{}", sound)});
  }
  for (const std::string_view picture : names_from(level, kCsImages)) {
    const bool is_full = picture.front() == '/' || picture.front() == '\\';
    needs.push_back({is_full ? std::string(picture.substr(1)) : fmt::format("pics/{}.pcx", picture)});
  }
}

void add_players(const Configstrings& level, std::vector<Need>& needs) {
  for (int slot = 0; slot < kMaxAssets; ++slot) {
    const std::string_view text = level[kCsPlayerSkins + slot];
    if (text.empty()) continue;
    const PlayerSkin player = parse_player_skin(text);
    needs.insert(needs.end(), {{player.model_file(), Kind::kPlayer},
                               {player.file("weapon.md2")},
                               {player.file("weapon.pcx")},
                               {player.skin_file()},
                               {player.icon_file()}});
  }
}

void add_sky(std::string_view sky, std::vector<Need>& needs) {
  if (sky.empty()) return;
  for (const std::string_view side : kSkySides) {
    const std::string stem = fmt::format("env/{}{}", sky, side);
    needs.push_back({stem + ".tga", Kind::kAsset, stem + ".pcx"});
  }
}

std::vector<Need> textures_of(ByteView map) {
  const Result<bsp::File> file = bsp::File::parse(map);
  if (!file) return {};
  std::vector<Need> needs;
  std::set<std::string_view> seen;
  for (const bsp::Texinfo& texinfo : file->texinfos) {
    const std::string_view name(texinfo.texture.data(),
                                strnlen(texinfo.texture.data(), texinfo.texture.size()));
    if (!name.empty() && seen.insert(name).second) needs.push_back({fmt::format("textures/{}.wal", name)});
    if (needs.size() == kMaxNamedInFile) break;
  }
  return needs;
}

// A name on each line. An "@" before one asks for a copy in the game's own folder even if baseq2 has the
// file, which would hide that file, and so it is not heeded.
std::vector<Need> entries_of(std::string_view list) {
  std::vector<Need> needs;
  while (!list.empty() && needs.size() < kMaxNamedInFile) {
    const std::size_t end = std::min(list.find('\n'), list.size() - 1) + 1;
    std::string_view name = trim(list.substr(0, end));
    list.remove_prefix(end);
    if (name.starts_with('@')) name.remove_prefix(1);
    const bool is_archive = has_extension(name, ".pak") || has_extension(name, ".pkz");
    if (!name.empty()) needs.push_back({std::string(name), is_archive ? Kind::kArchive : Kind::kAsset});
  }
  return needs;
}

}  // namespace

std::string_view map_of_level(const Configstrings& level) { return level[kMapIndex]; }

std::vector<Need> needs_of_level(const Configstrings& level) {
  std::vector<Need> needs;
  if (!map_of_level(level).empty()) needs.push_back({std::string(map_of_level(level)), Kind::kMap});
  add_assets(level, needs);
  add_players(level, needs);
  add_sky(level[kCsSky], needs);
  // A player with no game data has only the bundled game's palette, in which a map's textures have false
  // colours.
  if (!map_of_level(level).empty()) needs.push_back({"pics/colormap.pcx"});
  return needs;
}

std::vector<Need> weapons_beside(std::string_view player_model, const Configstrings& level) {
  const std::string_view folder = player_model.substr(0, player_model.rfind('/') + 1);
  std::vector<Need> needs;
  for (const std::string_view model : names_from(level, kCsModels, 2)) {
    if (model.front() == '#' && needs.size() < kMaxWeapons)
      needs.push_back({fmt::format("{}{}", folder, model.substr(1)), Kind::kModel});
  }
  return needs;
}

std::vector<Need> needs_named_in(Kind kind, ByteView content) {
  if (kind == Kind::kMap) return textures_of(content);
  if (kind == Kind::kList) return entries_of(as_text(content));
  std::vector<Need> needs;
  for (std::string& skin : skins_named_in(content)) needs.push_back({std::move(skin)});
  return needs;
}

std::vector<std::string> replacements_for(std::string_view name) {
  if (!has_extension(name, ".pcx") && !has_extension(name, ".wal") && !has_extension(name, ".tga")) return {};
  const std::string stem(name.substr(0, name.rfind('.')));
  return {stem + ".png", stem + ".tga", stem + ".jpg"};
}

}  // namespace bulkhead
