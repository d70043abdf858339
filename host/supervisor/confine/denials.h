#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace bulkhead {

// What one process was refused. Each refusal is reported once, and a flood of different ones is cut off.
class Denials {
 public:
  static constexpr std::size_t kMaxReported = 64;

  // Reads "the mod may not ACTION: REASON". The action may quote the mod.
  void note(std::string_view action, std::string_view reason);

  // The lines that are new since the last call.
  std::vector<std::string> take_news();

 private:
  std::set<std::string> seen_;
  std::vector<std::string> news_;
};

}  // namespace bulkhead
