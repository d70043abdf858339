#include "host/core/net/udp_socket.h"

#include <utility>

#include "host/core/net/bind.h"

namespace bulkhead {
namespace {

// Longer than a frame, which drains the socket anyway.
constexpr Duration kPatienceForMoves = std::chrono::milliseconds(120);

}  // namespace

UdpSocket::UdpSocket(EventLoop& loop, kj::AutoCloseFd fd, Inlet::Sink sink)
    : loop_(loop),
      sink_(std::move(sink)),
      fd_(std::move(fd)),
      address_(address_of_socket(fd_)),
      inlet_(loop, fd_, sink_) {}

void UdpSocket::allow_broadcast() const {
  const int on = 1;
  if (address_.is_v4()) setsockopt(fd_, SOL_SOCKET, SO_BROADCAST, &on, sizeof on);
}

void UdpSocket::set_patience(Duration patience) {
  const bool may_gather = patience > Duration::zero();
  if (may_gather && !std::exchange(has_tried_to_split_, true)) {
    query_fd_ = bind_query_socket(fd_);
    // A `connect` must not overtake the `disconnect` before it, which would then end the new connection.
    if (query_fd_.get() >= 0) queries_ = std::make_unique<Inlet>(loop_, query_fd_, sink_, &inlet_);
  }
  inlet_.set_patience(patience, queries_ && may_gather ? kPatienceForMoves : patience);
  if (queries_) queries_->set_patience(patience);
}

}  // namespace bulkhead
