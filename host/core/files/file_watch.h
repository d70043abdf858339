#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "shared/base/time.h"

namespace bulkhead {

// Tells when files have been built again. It looks rather than being notified, which works on every file
// system, and however a file or its folder is replaced.
class FileWatch {
 public:
  using Paths = std::vector<std::filesystem::path>;

  static constexpr Duration kInterval = std::chrono::milliseconds(100);

  // True once in an interval.
  bool is_due(Time now);
  // True once for each change that has held since the last look. An empty file counts as missing, since a
  // linker begins by deleting or emptying its output.
  enum class Missing { kIsAChange, kIsWaitedFor };
  bool has_changed(const Paths& files, Missing missing);
  // The files as they are now count as no change.
  void pass_over(const Paths& files) { judged_ = stamps_of(files); }

 private:
  using Stamp = std::array<std::int64_t, 5>;  // Zeros for a file that is missing.

  static std::vector<Stamp> stamps_of(const Paths& files);

  std::vector<Stamp> seen_, judged_;
  Time next_look_{};
};

}  // namespace bulkhead
