#pragma once

#include <array>
#include <vector>

#include "host/server/match/launcher.h"

namespace bulkhead {

// Tells when a mod has been built again. It looks rather than being notified, which works on every file
// system, and however the file or its folder is replaced.
class LibraryWatch {
 public:
  static constexpr Duration kInterval = std::chrono::milliseconds(100);

  // True once for each change that has held for an interval, unless the files are what `running` has.
  bool has_changed(const Mod& running, Time now);
  // The files as they are now count as no change.
  void pass_over(const Mod& running) { judged_ = stamps_of(running); }
  void forget() { *this = {}; }

 private:
  using Stamp = std::array<std::int64_t, 5>;  // Zeros for a file that is missing.

  static std::vector<Stamp> stamps_of(const Mod& mod);

  std::vector<Stamp> seen_, judged_;
  Time next_look_{};
};

}  // namespace bulkhead
