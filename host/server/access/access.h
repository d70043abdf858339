#pragma once

#include "host/server/clients/roster.h"
#include "shared/console/console.h"

namespace bulkhead {

// Who may come in, how often they may ask, and who may stay.
class Access {
 public:
  Access(Console&, Services&, Match&, Roster&) {}

  // After each frame, and now and then while there are clients and no frames.
  void sweep() {}
};

}  // namespace bulkhead
