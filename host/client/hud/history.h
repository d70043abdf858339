#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bulkhead {

// The lines that were entered, oldest first, and a place among them.
class History {
 public:
  static constexpr std::size_t kMaxLines = 256;

  const std::vector<std::string>& lines() const { return lines_; }
  // Skips an empty line and a repeat of the last, and goes back to the newest end.
  void add(std::string_view line);

  // The line to show, or nothing at that end. `typed` comes back after the newest.
  std::optional<std::string> older(std::string_view typed);
  std::optional<std::string> newer();

 private:
  std::vector<std::string> lines_;
  std::size_t steps_back_ = 0;
  std::string draft_;
};

}  // namespace bulkhead
