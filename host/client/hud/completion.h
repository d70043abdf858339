#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "host/client/hud/line_editor.h"

namespace bulkhead {

// All that could follow `line_before_the_word`, which starts at the statement's first word: it is empty for a
// command's name, and "map " for a map's.
using Completer = std::function<std::vector<std::string>(std::string_view line_before_the_word)>;

// Extends the word before the cursor as far as its candidates agree, in any letter case. Returns the choices,
// sorted, if more than one is left.
std::vector<std::string> complete_word(LineEditor& editor, const Completer& completer);

// As lines of at most `columns` letters, where the words allow. A long list is cut short, and says so.
std::string in_columns(const std::vector<std::string>& choices, int columns);

}  // namespace bulkhead
