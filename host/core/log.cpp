#include "host/core/log.h"

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr std::size_t kWarningsRemembered = 1000;

}  // namespace

void Log::write(std::string_view text) {
  if (text.empty()) return;
  mid_line_ = !text.ends_with('\n');
  sink_(printable(text));
}

void Log::write_line(std::string_view text) { write(fmt::format("{}{}\n", mid_line_ ? "\n" : "", text)); }

void Log::warn_once(std::string_view text) {
  if (warnings_.size() >= kWarningsRemembered) warnings_.clear();
  if (warnings_.emplace(text).second) line("warning: {}", text);
}

}  // namespace bulkhead
