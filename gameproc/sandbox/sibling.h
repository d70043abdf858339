#pragma once

namespace bulkhead {

// Whether the kernel tells what make_sibling() needs. Only the first call asks, and must come before the
// filter.
bool can_make_siblings();

// As fork(), but the copy is a child of the host, and no handlers run. Once the filter is set it fails,
// unless the host has asked for a copy.
long make_sibling();

}  // namespace bulkhead
