#include "host/core/log.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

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

void write_to_stdout(std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = ::write(STDOUT_FILENO, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {  // It may share its flags with stdin, which does not block.
      pollfd writable{STDOUT_FILENO, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

}  // namespace bulkhead
