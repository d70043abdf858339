#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace bulkhead {

// What one process was refused. Each refusal is reported once, and a flood of different ones is cut off.
class Denials {
 public:
  static constexpr std::size_t kMaxReported = 64;

  // Reads "the mod may not ACTION: REASON". The action may quote the mod. Where a setting would allow it, the
  // reason ends with that: "; raise sv_game_threads to allow more".
  void note(std::string_view action, std::string_view reason);

  // The lines that are new since the last call.
  std::vector<std::string> take_news();
  const std::vector<std::string>& lines() const { return lines_; }

 private:
  std::vector<std::string> lines_;
  std::size_t taken_ = 0;
};

}  // namespace bulkhead
