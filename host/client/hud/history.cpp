#include "host/client/hud/history.h"

namespace bulkhead {

void History::add(std::string_view line) {
  steps_back_ = 0;
  if (line.empty() || (!lines_.empty() && lines_.back() == line)) return;
  if (lines_.size() == kMaxLines) lines_.erase(lines_.begin());
  lines_.emplace_back(line);
}

std::optional<std::string> History::older(std::string_view typed) {
  if (steps_back_ == lines_.size()) return std::nullopt;
  if (steps_back_ == 0) draft_ = typed;
  steps_back_++;
  return lines_[lines_.size() - steps_back_];
}

std::optional<std::string> History::newer() {
  if (steps_back_ == 0) return std::nullopt;
  steps_back_--;
  return steps_back_ == 0 ? draft_ : lines_[lines_.size() - steps_back_];
}

}  // namespace bulkhead
