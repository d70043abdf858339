#pragma once

#include <string>
#include <vector>

#include "shared/base/bytes.h"

namespace bulkhead {

// The pictures that a model or a sprite asks for, as its file spells them. None for a damaged file.
std::vector<std::string> skins_named_in(ByteView md2_or_sp2);

}  // namespace bulkhead
