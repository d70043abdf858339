#pragma once

#include <string>
#include <string_view>

#include "shared/base/result.h"
#include "shared/media/asset_source.h"

namespace bulkhead {

// The file of a level's track, or "" for a track that means silence. Track 2 is music/02.ogg or
// music/track02.ogg, as Yamagi and Q2PRO have it. Any other name is music/NAME.ogg, and may have that folder
// or ending already.
Result<std::string> find_music(const AssetSource& assets, std::string_view track);

}  // namespace bulkhead
