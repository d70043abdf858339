#pragma once

#include "host/core/events/event_loop.h"
#include "host/core/log.h"
#include "host/server/admin/start_up.h"

namespace bulkhead {

// bulkhead-server --replay. Returns whether it went as hoped: the same fault came, or with another build,
// none did. An error is something that kept it from being tried.
Result<bool> replay(EventLoop& loop, Log& log, const Places& places, const CommandLine& line);

}  // namespace bulkhead
