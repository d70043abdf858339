#pragma once

#include "gameproc/reload/scene.h"

namespace bulkhead {

// A mod stores the numbers of a table's rows where nothing can find them, as in an inventory, so rows that
// are in use must stay where they are. A row is known by its first text.
//
// For an array, says which row has another number in the new build, if one has.
std::optional<std::string> find_shifted_row(const Scene& scene, const Region& table);

}  // namespace bulkhead
