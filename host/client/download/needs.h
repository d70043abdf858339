// Which files a level uses. The names come from a server and are not checked here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shared/base/bytes.h"
#include "shared/protocol/configstrings.h"

namespace bulkhead {

struct Need {
  enum class Kind {
    kAsset,
    kMap,     // It names textures.
    kModel,   // It names skins, or a sprite's frames.
    kPlayer,  // A player's model, which has weapons beside it.
    kList,    // A web site's .filelist, which names assets and archives.
    kArchive,
  };

  std::string name;
  Kind kind = Kind::kAsset;
  std::string otherwise{};  // What will do if the server lacks it.
};

std::string_view map_of_level(const Configstrings& level);

// The map comes first.
std::vector<Need> needs_of_level(const Configstrings& level);

// The level's visible weapons for a player's model. They are of use only once that is there.
std::vector<Need> weapons_beside(std::string_view player_model, const Configstrings& level);

// What the content of a map, a model or a list names. Nothing if it is damaged.
std::vector<Need> needs_named_in(Need::Kind kind, ByteView content);

// The files that the renderer would take in place of an image.
std::vector<std::string> replacements_for(std::string_view name);

}  // namespace bulkhead
