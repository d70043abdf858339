#pragma once

#include "host/check/findings.h"
#include "host/server/admin/start_up.h"

namespace bulkhead {

// Copies the faults' files out of a dry run's crash folder, and notes where they are: in the real one, under
// names that a server does not use, or in a new temporary folder if that cannot be written.
void keep_crashes(std::vector<FoundFault>& faults, const Settings& settings, const Places& places);

}  // namespace bulkhead
