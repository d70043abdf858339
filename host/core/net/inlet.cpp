#include "host/core/net/inlet.h"

#include <algorithm>
#include <utility>

#include "shared/protocol/netchan.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kBufferBytesPerPacket = 1024;  // As the kernel counts a small one.
constexpr std::size_t kMostInDrain = 512;  // So that a flood cannot keep the loop from its other sources.
constexpr Duration kShortestInterval = 500us;
// The buffer must hold the start of a flood of 60,000 small packets a second.
constexpr Duration kFloodSpacing = 16us;
constexpr Duration kWaryAfterBurst = 1min;
constexpr int kSilentIntervalsToStop = 3;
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

Inlet::Inlet(EventLoop& loop, int socket, Sink sink, Inlet* ahead)
    : socket_(socket),
      sink_(std::move(sink)),
      ahead_(ahead),
      watch_(loop, socket, [this] { wake_for_packet(); }),
      round_(loop, [this](Time planned, bool has_events) { drain(planned, has_events); }) {
  int buffer = 0;
  socklen_t size = sizeof buffer;
  getsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &buffer, &size);
  capacity_ = buffer / kBufferBytesPerPacket;

  const int on = 1;
  setsockopt(socket_, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on);
  for (std::size_t i = 0; i < kBatch; i++) {
    spaces_[i] = {received_[i].data(), kLargestPacket};
    headers_[i].msg_hdr = {&peers_[i], sizeof peers_[i], &spaces_[i], 1, &timestamps_[i], sizeof(Timestamp),
                           0};
  }
}

void Inlet::set_patience(Duration patience, Duration when_calm) {
  const Duration safe = kFloodSpacing * capacity_, before = patience_;
  patience_ = std::min(patience, safe);
  calm_patience_ = std::clamp(when_calm, patience_, safe);
  if (patience_ < before) watch_again();
}

// How many packets one drain should find at most.
std::size_t Inlet::comfortable() const { return std::clamp<std::size_t>(capacity_ / 4, 1, kMostInDrain / 2); }

std::size_t Inlet::receive() {
  const int count = std::max(recvmmsg(socket_, headers_.data(), kBatch, 0, nullptr), 0);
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

// After a long interval it reads all that the buffer can hold, or a burst would make moves miss their frame.
std::size_t Inlet::receive_backlog() {
  const std::size_t most = interval_ > patience_ ? std::max(2 * capacity_, kMostInDrain) : kMostInDrain;
  std::size_t total = 0;
  for (std::size_t count = kBatch; count == kBatch && total < most; total += count) count = receive();
  if (total > 0) heard_at_ = std::chrono::steady_clock::now();
  if (total > comfortable()) {
    wary_until_ = heard_at_ + kWaryAfterBurst;
    interval_ = std::min(interval_, patience_);
  }
  return total;
}

// The timestamps are by the clock that can be set, so one from before a change of that is not believed.
void Inlet::pass_on() {
  if (kept_.empty()) return;
  if (ahead_ != nullptr) {
    ahead_->receive_backlog();
    ahead_->pass_on();
  }
  const Duration now = std::chrono::system_clock::now().time_since_epoch();
  for (auto& [packet, timestamp] : kept_) {
    const Duration age = now - timestamp;
    packet.waited = age > 0s && age < 1s ? age : Duration();
    sink_(std::move(packet));
  }
  kept_.clear();
  has_urgent_ = false;
}

void Inlet::wake_for_packet() {
  receive();
  const Time now = std::chrono::steady_clock::now();
  if (now - std::exchange(heard_at_, now) >= longest_interval(now)) return pass_on();
  // These are kept too, or those of the first drain would go ahead of them.
  watch_.listen(false, false);
  interval_ = kShortestInterval;  // It may be the start of a flood.
  drained_at_ = now;
  round_.due = now + interval_;
}

void Inlet::drain(Time planned, bool has_events) {
  const std::size_t total = receive_backlog();
  if (has_events || has_urgent_ || kept_.size() >= kMostKept) pass_on();

  const Time now = std::chrono::steady_clock::now();
  if (now - heard_at_ > kSilentIntervalsToStop * longest_interval(now)) return watch_again();
  // A visit that comes early, with another event, is no proof that a longer interval would do.
  const Duration elapsed = now - std::exchange(drained_at_, now);
  if (total > comfortable()) interval_ = std::max(std::min(interval_, elapsed) / 2, kShortestInterval);
  if (total <= comfortable() / 2)
    interval_ = std::min(std::max(interval_, 2 * elapsed), longest_interval(now));
  round_.due = total >= kMostInDrain ? planned : std::max(planned, now - interval_ / 2) + interval_;
}

void Inlet::watch_again() {
  pass_on();
  interval_ = {};
  round_.due = kNever;
  watch_.listen(true, false);
}

}  // namespace bulkhead
