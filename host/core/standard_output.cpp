#include "host/core/standard_output.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

namespace bulkhead {
namespace {

constexpr int kPatienceAtExitMs = 2000;

}  // namespace

kj::AutoCloseFd reopen_terminal(int fd) {
  constexpr int kFlags = O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  if (isatty(fd) == 0) return {};
  // This name works after `su` too, when the device still belongs to the other user.
  if (tcgetsid(fd) == getsid(0)) {
    if (kj::AutoCloseFd own(open("/dev/tty", kFlags)); own.get() >= 0) return own;
  }
  std::array<char, PATH_MAX> name{};
  // To open the master's side would make a new terminal.
  if (ttyname_r(fd, name.data(), name.size()) != 0 || std::string_view(name.data()).ends_with("/ptmx"))
    return {};
  return kj::AutoCloseFd(open(name.data(), kFlags));
}

StandardOutput::StandardOutput(int fd)
    : terminal_(reopen_terminal(fd)), fd_(terminal_.get() >= 0 ? terminal_.get() : fd) {}

StandardOutput::~StandardOutput() noexcept { drain(kPatienceAtExitMs); }

void StandardOutput::write(std::string_view text) {
  if (dropping_) return;
  dropping_ = kept_.size() + text.size() > kMostKept;
  kept_ += dropping_ ? "\n(Output was dropped here, since it was not being read.)\n" : text;
  drain(0);
}

// A pipe's flags are shared with the shell, so it is left blocking. One that polls as writable takes PIPE_BUF
// bytes without waiting. A terminal promises only one, which is why it was opened again.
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
