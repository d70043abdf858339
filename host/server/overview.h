#pragma once

#include "host/server/clients/roster.h"
#include "host/server/crash/reporter.h"
#include "host/server/vitals.h"

namespace bulkhead {

// A server as those see it who only watch. It is good for as long as the server lives.
struct Overview {
  const Services& services;
  const Match& match;
  const Roster& roster;
  const Reporter& reporter;
};

}  // namespace bulkhead
