#pragma once

#include <cstddef>

namespace bulkhead {

// Copies whole pages, which may hold a sanitizer's guard bytes. Most of an edict array is never used, so a
// page that is alike already is not written, and with `to_is_zero`, not even read.
void copy_what_differs(std::byte* to, const std::byte* from, std::size_t size, bool to_is_zero);

}  // namespace bulkhead
