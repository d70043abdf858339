#include "host/core/log.h"

#include <algorithm>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr std::size_t kWarningsRemembered = 1000;
constexpr std::size_t kTimeStampBytes = 20;  // What a log file adds to each line.

}  // namespace

void Log::write(std::string_view text) {
  if (text.empty()) return;
  mid_line_ = !text.ends_with('\n');
  sink_(printable(text));
}

void Log::write_for_mod(std::string_view text, Time now) {
  if (mod_allowance_.allows(now)) {
    mod_allowance_.spend(text.size() + kTimeStampBytes * std::ranges::count(text, '\n'));
    write(text);
  } else if (now > told_of_dropping_at_ + std::chrono::minutes(1)) {
    told_of_dropping_at_ = now;
    line("warning: the mod prints too much, and some of it is being dropped");
  }
}

void Log::line_for_mod(std::string_view line, Time now) {
  write_for_mod(fmt::format("{}{}\n", mid_line_ ? "\n" : "", line), now);
}

void Log::write_line(std::string_view text) { write(fmt::format("{}{}\n", mid_line_ ? "\n" : "", text)); }

void Log::warn_once(std::string_view text) {
  if (warnings_.size() >= kWarningsRemembered) warnings_.clear();
  if (warnings_.emplace(text).second) line("warning: {}", text);
}

}  // namespace bulkhead
