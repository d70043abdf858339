#pragma once

#include "host/core/files/file_watch.h"
#include "host/server/match/launcher.h"

namespace bulkhead {

// Tells when a mod has been built again.
class LibraryWatch {
 public:
  // True once for each change that has held for an interval, unless the files are what `running` has.
  bool has_changed(const Mod& running, Time now);
  // The files as they are now count as no change.
  void pass_over(const Mod& running);
  void forget() { watch_ = {}; }

 private:
  FileWatch watch_;
};

}  // namespace bulkhead
