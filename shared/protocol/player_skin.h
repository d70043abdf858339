// A player's configstring, at kCsPlayerSkins + slot, is "name\model/skin". The player chooses all three.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "shared/base/text.h"

namespace bulkhead {

// `model` and `skin` are each safe as one part of a path: lower case, not empty, and without separators.
struct PlayerSkin {
  std::string name{};  // Any text.
  std::string model = "male", skin = "grunt";

  // The names of files.
  std::string file(std::string_view leaf) const { return "players/" + model + "/" + std::string(leaf); }
  std::string model_file() const { return file("tris.md2"); }
  std::string skin_file() const { return file(skin + ".pcx"); }
  std::string icon_file() const { return file(skin + "_i.pcx"); }
};

// A model or skin that is absent or unsafe is left at its default.
inline PlayerSkin parse_player_skin(std::string_view text) {
  const auto is_safe = [](std::string_view part) {
    const auto is_plain = [](char c) {
      return c >= ' ' && c <= '~' && std::string_view("/\\:*?\"<>|").find(c) == std::string_view::npos;
    };
    return !part.empty() && !part.starts_with('.') && part.find("..") == std::string_view::npos &&
           std::ranges::all_of(part, is_plain);
  };

  const std::size_t name_end = text.find('\\');
  PlayerSkin parsed{.name = std::string(text.substr(0, name_end))};
  if (name_end == std::string_view::npos) return parsed;

  const std::string_view looks = text.substr(name_end + 1);
  const std::size_t model_end = looks.find_first_of("/\\");
  if (model_end == std::string_view::npos || !is_safe(looks.substr(0, model_end))) return parsed;
  parsed.model = to_lower(looks.substr(0, model_end));
  if (const std::string_view skin = looks.substr(model_end + 1); is_safe(skin)) parsed.skin = to_lower(skin);
  return parsed;
}

}  // namespace bulkhead
