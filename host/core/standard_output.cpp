#include "host/core/standard_output.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

namespace bulkhead {
namespace {

constexpr int kPatienceAtExitMs = 2000;

}  // namespace

StandardOutput::~StandardOutput() { drain(kPatienceAtExitMs); }

void StandardOutput::write(std::string_view text) {
  if (dropping_) return;
  dropping_ = kept_.size() + text.size() > kMostKept;
  kept_ += dropping_ ? "\n(Output was dropped here, since it was not being read.)\n" : text;
  drain(0);
}

// The descriptor's flags are shared with the shell, so it is left blocking. One that polls as writable takes
// PIPE_BUF bytes without waiting.
void StandardOutput::drain(int patience_ms) {
  std::size_t done = 0;
  for (pollfd writable{fd_, POLLOUT, 0}; done < kept_.size() && poll(&writable, 1, patience_ms) > 0;) {
    const ssize_t count = ::write(fd_, &kept_[done], std::min<std::size_t>(kept_.size() - done, PIPE_BUF));
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) break;
    done = count < 0 ? kept_.size()
                     : done + count;  // A closed stdout is no error: the server runs on without it.
  }
  kept_.erase(0, done);
  dropping_ = dropping_ && !kept_.empty();
}

}  // namespace bulkhead
