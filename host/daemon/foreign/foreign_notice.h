#pragma once

#include "host/core/log.h"
#include "host/supervisor/confine/build.h"
#include "shared/console/console.h"

namespace bulkhead {

// Tells an admin who has brought configs from another engine what in them does nothing here.
class ForeignNotice {
 public:
  // From now on, the console says so of another engine's command.
  ForeignNotice(Console& console, Log& log);

  // Names the cvars of other engines that the admin has set, but for those that `mod`, if there is one, has a
  // use for.
  void give_once(const Build* mod);

 private:
  std::optional<Status> explain(const Invocation& call) const;

  const Console& console_;
  Log& log_;
  bool given_ = false;
};

}  // namespace bulkhead
