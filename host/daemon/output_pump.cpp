#include "host/daemon/output_pump.h"

#include <sys/epoll.h>

#include <system_error>

namespace bulkhead {
namespace {

kj::AutoCloseFd make_epoll() {
  kj::AutoCloseFd epoll(epoll_create1(EPOLL_CLOEXEC));
  if (epoll.get() < 0) throw std::system_error(errno, std::generic_category(), "cannot watch the output");
  return epoll;
}

}  // namespace

OutputPump::OutputPump(EventLoop& loop, const StandardOutput& output, std::function<void()> on_writable)
    : output_(output),
      epoll_(make_epoll()),
      watch_(loop, epoll_, [this, on_writable = std::move(on_writable)] {
        epoll_ctl(epoll_, EPOLL_CTL_DEL, output_.fd(), nullptr);
        watching_ = false;
        on_writable();
      }) {}

void OutputPump::watch() {
  if (watching_ || !output_.has_kept()) return;
  epoll_event writable{.events = EPOLLOUT, .data = {}};
  watching_ = epoll_ctl(epoll_, EPOLL_CTL_ADD, output_.fd(), &writable) == 0;
}

}  // namespace bulkhead
