#pragma once

#include "host/server/server.h"

namespace bulkhead {

// bulkhead-server --check. Returns the exit status; an error is a bad command line.
inline Result<int> check_mod(EventLoop&, Log&, const Places&, const CommandLine&) { return fail("no check"); }

}  // namespace bulkhead
