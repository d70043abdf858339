// What a check has found. All text here may be the mod's own, and is as it came.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "host/check/attempt.h"
#include "shared/base/time.h"

namespace bulkhead {

// Different texts in the order of their first coming, with a bound on their number and length.
class Sightings {
 public:
  static constexpr std::size_t kMost = 1000, kLongest = 1000;

  // Blank text is left out.
  void add(std::string_view text);

  const std::vector<std::string>& list() const { return list_; }
  // Whether some were left out for want of room.
  bool overflowed() const { return overflowed_; }

 private:
  std::vector<std::string> list_;
  std::set<std::string, std::less<>> known_;
  bool overflowed_ = false;
};

struct FoundFault {
  std::string name;  // Of the files that the server wrote.
  std::string headline, recovery;
  int count = 0;
  std::vector<std::string> backtrace{};
  std::filesystem::path report{}, bundle{};  // Where they are kept. Empty if they are not.
  std::string replay{};                      // The command line for that bundle.
};

// Each is its exit status.
enum class CheckVerdict { kClean = 0, kFault = 1, kIncomplete = 3, kDenied = 4 };

struct Findings {
  std::string library, fingerprint;  // Empty if none was found.
  int word_bits = 0;                 // 0 if it is no ELF file.
  std::vector<std::string> layers, grants;

  Sightings maps;
  std::vector<Duration> frame_costs;
  int players = 0, entered = 0, took_part = 0;
  Sightings turned_away;

  std::uint64_t peak_resident = 0, peak_address_space = 0;  // In bytes.
  int peak_threads = 0;

  Sightings read, missed, written, libraries, system_libraries, commands, stuffed;
  std::vector<Attempt> attempts;
  std::vector<FoundFault> faults;

  std::string cut_short;                  // Why the check did not run its course, if it did not.
  std::vector<std::string> console_tail;  // For when that is the only explanation.

  int failing_attempts(bool strict) const;
  CheckVerdict verdict(bool strict) const;
};

}  // namespace bulkhead
