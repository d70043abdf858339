#pragma once

#include "host/server/access/admission.h"
#include "host/server/access/conduct.h"
#include "host/server/access/welcome.h"

namespace bulkhead {

// Who may come in, how often they may ask, and who may stay.
class Access {
 public:
  Access(Console& console, Services& services, Match& match, Roster& roster);

  // After each frame, and now and then while there are clients and no frames.
  void sweep();
  // Since the first sweep, which is at the server's first event.
  Duration uptime() const { return services_.now - started_at_.value_or(services_.now); }

  Bans bans;
  Throttle throttle;
  Admission admission;
  Conduct conduct;
  Welcome welcome;

 private:
  const Services& services_;
  std::optional<Time> started_at_;
};

}  // namespace bulkhead
