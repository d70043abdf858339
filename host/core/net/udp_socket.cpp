#include "host/core/net/udp_socket.h"

#include <algorithm>
#include <utility>

#include "shared/protocol/netchan.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kBufferBytesPerPacket = 1024;  // As the kernel counts a small one.
constexpr std::size_t kMostInDrain = 512;  // So that a flood cannot keep the loop from its other sources.
constexpr Duration kShortestInterval = 500us;
constexpr Duration kFloodSpacing =
    16us;  // The buffer must hold the start of a flood of 60,000 packets a second.
constexpr int kEmptyDrainsToStop = 3;
constexpr std::size_t kMostKept = 4096;

// Since 1970, or zero.
Duration timestamp_of(const msghdr& header) {
  const cmsghdr* const note = CMSG_FIRSTHDR(&header);
  if (note == nullptr || note->cmsg_type != SCM_TIMESTAMPNS) return {};
  timespec stamp{};
  std::memcpy(&stamp, CMSG_DATA(note), sizeof stamp);
  return std::chrono::seconds(stamp.tv_sec) + std::chrono::nanoseconds(stamp.tv_nsec);
}

}  // namespace

UdpSocket::UdpSocket(EventLoop& loop, kj::AutoCloseFd fd, Sink sink)
    : sink_(std::move(sink)),
      fd_(std::move(fd)),
      watch_(loop, fd_, [this] { wake_for_packet(); }),
      round_(loop, [this](Time planned, bool has_events) { drain(planned, has_events); }) {
  SocketAddress local{.v6 = {}};
  socklen_t size = sizeof local;
  getsockname(fd_, &local.any, &size);
  address_ = address_of(local);

  int buffer = 0;
  size = sizeof buffer;
  getsockopt(fd_, SOL_SOCKET, SO_RCVBUF, &buffer, &size);
  capacity_ = buffer / kBufferBytesPerPacket;

  const int on = 1;
  setsockopt(fd_, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on);
  for (std::size_t i = 0; i < kBatch; i++) {
    spaces_[i] = {received_[i].data(), kLargestPacket};
    headers_[i].msg_hdr = {&peers_[i], sizeof peers_[i], &spaces_[i], 1, &timestamps_[i], sizeof(Timestamp),
                           0};
  }
}

void UdpSocket::allow_broadcast() const {
  const int on = 1;
  if (address_.is_v4()) setsockopt(fd_, SOL_SOCKET, SO_BROADCAST, &on, sizeof on);
}

void UdpSocket::set_patience(Duration patience) {
  patience = std::min<Duration>(patience, kFloodSpacing * capacity_);
  if (patience < std::exchange(patience_, patience)) watch_again();
}

std::size_t UdpSocket::receive() {
  const int count = std::max(recvmmsg(fd_, headers_.data(), kBatch, 0, nullptr), 0);
  for (int i = 0; i < count; i++) {
    msghdr& header = headers_[i].msg_hdr;
    const ByteView data(received_[i].data(), headers_[i].msg_len);
    if ((header.msg_flags & MSG_TRUNC) == 0) {
      kept_.push_back({{address_of(peers_[i]), data}, timestamp_of(header)});
      has_urgent_ = has_urgent_ || as_text(data).starts_with(kConnectionless);
    }
    header.msg_controllen = sizeof(Timestamp);
  }
  return count;
}

// The timestamps are by the clock that can be set, so one from before a change of that is not believed.
void UdpSocket::pass_on() {
  const Duration now = std::chrono::system_clock::now().time_since_epoch();
  for (auto& [packet, timestamp] : kept_) {
    const Duration age = now - timestamp;
    packet.waited = age > 0s && age < 1s ? age : Duration();
    sink_(std::move(packet));
  }
  kept_.clear();
  has_urgent_ = false;
}

void UdpSocket::wake_for_packet() {
  receive();
  const Time now = std::chrono::steady_clock::now();
  if (now - std::exchange(woken_at_, now) >= patience_) return pass_on();
  // These are kept too, or those of the first drain would go ahead of them.
  watch_.listen(false, false);
  interval_ = kShortestInterval;  // It may be the start of a flood.
  empty_drains_ = 0;
  round_.due = now + interval_;
}

void UdpSocket::drain(Time planned, bool has_events) {
  std::size_t total = 0;
  for (std::size_t count = kBatch; count == kBatch && total < kMostInDrain; total += count) count = receive();
  if (has_events || has_urgent_ || kept_.size() >= kMostKept) pass_on();

  empty_drains_ = total == 0 && interval_ == patience_ ? empty_drains_ + 1 : 0;
  if (empty_drains_ == kEmptyDrainsToStop) return watch_again();
  const std::size_t comfortable = std::clamp<std::size_t>(capacity_ / 4, 1, kMostInDrain / 2);
  interval_ = total > comfortable ? std::max(interval_ / 2, kShortestInterval)
                                  : std::min(total > comfortable / 2 ? interval_ : interval_ * 2, patience_);
  round_.due = total >= kMostInDrain
                   ? planned
                   : std::max(planned, std::chrono::steady_clock::now() - interval_ / 2) + interval_;
}

void UdpSocket::watch_again() {
  pass_on();
  round_.due = kNever;
  watch_.listen(true, false);
}

}  // namespace bulkhead
