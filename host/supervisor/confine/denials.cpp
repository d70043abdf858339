#include "host/supervisor/confine/denials.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "shared/base/text.h"

namespace bulkhead {

void Denials::note(std::string_view action, std::string_view reason) {
  constexpr std::size_t kMaxActionLength = 200;
  if (lines_.size() > kMaxReported) return;
  std::string line =
      printable(fmt::format("the mod may not {}: {}", action.substr(0, kMaxActionLength), reason));
  std::ranges::replace(line, '\n', '.');
  if (std::ranges::find(lines_, line) != lines_.end()) return;
  if (lines_.size() == kMaxReported) line = "the mod was denied many more things, which are not listed";
  lines_.push_back(std::move(line));
}

std::vector<std::string> Denials::take_news() {
  const auto first = static_cast<std::ptrdiff_t>(std::exchange(taken_, lines_.size()));
  return {lines_.begin() + first, lines_.end()};
}

}  // namespace bulkhead
