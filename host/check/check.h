#pragma once

#include "host/server/admin/start_up.h"

namespace bulkhead {

// bulkhead-server --check, as docs/check.md describes it. The report goes to `log`. Returns the exit status;
// an error is a bad command line.
Result<int> check_mod(EventLoop& loop, Log& log, const Places& places, const CommandLine& line);

}  // namespace bulkhead
