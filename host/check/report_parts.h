// What the two forms of the report share.
#pragma once

#include <algorithm>

#include "host/check/findings.h"

namespace bulkhead {

struct ReportedList {
  std::string_view name;
  Sightings Findings::*list;
  std::size_t most_shown = 8;  // In the text, without --verbose.
};

inline constexpr ReportedList kReportedLists[] = {{"read", &Findings::read},
                                                  {"missed", &Findings::missed},
                                                  {"written", &Findings::written},
                                                  {"libraries", &Findings::libraries},
                                                  {"system", &Findings::system_libraries, 3},
                                                  {"commands", &Findings::commands},
                                                  {"stuffed", &Findings::stuffed}};

inline constexpr std::pair<std::string_view, Attempt::Topic> kReportedTopics[] = {
    {"network", Attempt::Topic::kNetwork},
    {"programs", Attempt::Topic::kProgram},
    {"secrets", Attempt::Topic::kSecret},
    {"denied", Attempt::Topic::kOther}};

inline std::string_view name_of(CheckVerdict verdict) {
  if (verdict == CheckVerdict::kClean) return "clean";
  if (verdict == CheckVerdict::kFault) return "fault";
  return verdict == CheckVerdict::kDenied ? "denied" : "incomplete";
}

inline std::string_view standing_of(const Attempt& attempt, bool strict) {
  if (attempt.fails(strict)) return "fails";
  return attempt.weight == Attempt::Weight::kGranted ? "granted" : "usual";
}

// In milliseconds. All are 0 if no frame ran.
struct FrameTimes {
  double median = 0, slow = 0, worst = 0;  // One in a hundred is slow.

  static FrameTimes of(std::vector<Duration> costs) {
    if (costs.empty()) return {};
    std::ranges::sort(costs);
    const auto at = [&](std::size_t percent) {
      return std::chrono::duration<double, std::milli>(costs[(costs.size() - 1) * percent / 100]).count();
    };
    return {at(50), at(99), at(100)};
  }
};

}  // namespace bulkhead
