// What the HTTP port shows. The names in it are promises, which docs/monitoring.md lists. None of it is a
// secret or a player's address, nor text from a fault, in which a mod may quote either.
#pragma once

#include "host/monitor/glance.h"

namespace bulkhead {

// In the text format of Prometheus, version 0.0.4.
std::string metrics_page(const Server& server, Duration uptime);

// One JSON object.
std::string status_page(const Server& server, Duration uptime);

}  // namespace bulkhead
