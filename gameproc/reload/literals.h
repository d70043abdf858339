#pragma once

#include <string_view>

#include "gameproc/heap/words.h"

namespace bulkhead {

// Where a pointer to a constant without a name goes when the old build is unloaded: to the same text in the
// new build, since mods compare such pointers with literals, or else to a copy that lasts as long as the
// process.
Address move_literal(Address literal, bool is_text, std::string_view old_literals,
                     std::string_view new_literals);

}  // namespace bulkhead
