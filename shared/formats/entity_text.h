// A map's entities as text: each is { "key" "value" ... }, and // starts a comment.
#pragma once

#include <string_view>

#include "shared/base/result.h"

namespace bulkhead {

// Refuses what would make a mod's parser raise an error, and names the line.
Status check_entity_text(std::string_view text);

}  // namespace bulkhead
