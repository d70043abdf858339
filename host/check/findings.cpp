#include "host/check/findings.h"

#include <algorithm>

#include "shared/base/text.h"

namespace bulkhead {

void Sightings::add(std::string_view text) {
  text = trim(text).substr(0, kLongest);
  if (text.empty() || known_.contains(text)) return;
  overflowed_ = list_.size() == kMost;
  if (!overflowed_) known_.insert(list_.emplace_back(text));
}

int Findings::failing_attempts(bool strict) const {
  return static_cast<int>(
      std::ranges::count_if(attempts, [&](const Attempt& attempt) { return attempt.fails(strict); }));
}

CheckVerdict Findings::verdict(bool strict) const {
  if (!faults.empty()) return CheckVerdict::kFault;
  if (!cut_short.empty()) return CheckVerdict::kIncomplete;
  return failing_attempts(strict) > 0 ? CheckVerdict::kDenied : CheckVerdict::kClean;
}

}  // namespace bulkhead
