#pragma once

#include <cstddef>
#include <span>

namespace bulkhead {

// Leaves a frozen copy of this process behind, if the host allows one. Returns false in the original, and
// true in the copy each time that it takes over.
//
// A fork does not copy `shared`, which are whole pages. The copy keeps their content aside, and writes it
// back when it wakes.
bool leave_standby(std::span<std::byte> shared);

}  // namespace bulkhead
