#pragma once

#include <fmt/core.h>

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "host/core/net/token_bucket.h"

namespace bulkhead {

// The server's console output. Players and mods write much of it, so all of it is made printable first.
class Log {
 public:
  using Sink = std::function<void(std::string_view)>;

  explicit Log(Sink sink) : sink_(std::move(sink)) {}

  // Text that need not end its line, as a mod prints it.
  void write(std::string_view text);

  // The same, for what a mod can make any amount of. Past a rate that would fill a disk, it is dropped.
  void write_for_mod(std::string_view text, Time now);
  void line_for_mod(std::string_view line, Time now);

  // A whole line, which starts on a fresh one.
  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    write_line(fmt::format(format, std::forward<Args>(args)...));
  }

  // A line about something that may happen over and over, printed the first time only.
  void warn_once(std::string_view text);

 private:
  void write_line(std::string_view text);

  Sink sink_;
  bool mid_line_ = false;
  TokenBucket mod_allowance_{32 << 10, 64};
  Time told_of_dropping_at_ = Time::min();
  std::set<std::string, std::less<>> warnings_;
};

}  // namespace bulkhead
